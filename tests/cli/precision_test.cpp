#include "shell.hpp"

namespace editgauge::test {
namespace {

/// SAM twice: as the config's default has it, and in fp32.
struct TwoPrecisions : Shell {
  TwoPrecisions() {
    const std::string model = fmt::format("model_path: '{}', device: cpu", data_file("miniature").string());
    folder.write("two.yaml",
                 fmt::format("metric_configs:\n"
                             "  usual: {{pipe_name: sam-pipe, metric: iou, init_config: {{{0}}}}}\n"
                             "  exact: {{pipe_name: sam-pipe, metric: iou, init_config: {{{0}, precision: fp32}}}}\n",
                             model));
  }

  std::string precisions_of(const std::string& run, const std::string& words = "") {
    REQUIRE(editgauge(fmt::format("run two.yaml --pairs pairs.jsonl --out {} {}", run, words)).status == 0);
    const Json entries = read_json(folder / run / "summary.json")["fingerprint"];
    const auto of = [&](const char* entry) { return entries[entry]["models"][0]["precision"].get<std::string>(); };
    return of("usual") + ' ' + of("exact");
  }
};

TEST_CASE_FIXTURE(TwoPrecisions, "default_precision reaches the models that name none, the cache's key and the gate") {
  CHECK(precisions_of("slow") == "fp32 fp32");
  CHECK(precisions_of("fast", "--set default_precision=Fastest") == "int8 fp32");
  CHECK(read_file(folder / "fast/evidence.jsonl") != read_file(folder / "slow/evidence.jsonl"));
  const Outcome compared = editgauge("compare slow fast");
  CHECK(compared.status == 2);
  CHECK(compared.out + compared.errors == Has("precision", "fp32", "int8"));
  CHECK(editgauge("run two.yaml --pairs pairs.jsonl --out typo --set default_precision=int4").errors ==
        Has("default_precision", "int4", "fastest"));
}

TEST_CASE_FIXTURE(TwoPrecisions, "one --allow-change covers the precision of a preparer's models too") {
  for (const std::string precision : {"fp32", "int16"}) {
    precisions_of(precision, "--set default_precision=" + precision);
    Json summary = read_json(folder / precision / "summary.json");
    const Json model{{"precision", precision}};
    for (Json& entry : summary["fingerprint"])
      entry["prepare"]["ground"] = {{"version", 1}, {"options", Json::object()}, {"models", {model, model}}};
    folder.write(precision + "/summary.json", summary.dump());
  }
  const std::string refused = refusal("compare fp32 int16");
  CHECK(refused == Has("prepare.ground.precision", "it was fp32 and is int16\n", "add --allow-change precision\n"));
  CHECK(editgauge("compare fp32 int16 --allow-change precision").status != 2);
}

TEST_CASE_FIXTURE(TwoPrecisions, "default_precision reaches a search for objects, and a key like it gets advice") {
  const std::string find = fmt::format(
      "objects find objects ref.png --out found --set search.object_size=20 --set search.device=cpu --set "
      "search.model_path={}",
      data_file("miniature").string());
  CHECK(editgauge(find + " --set default_precision=int16").errors == Has("in int16"));
  CHECK(editgauge("run two.yaml --pairs pairs.jsonl --out typo --set precision=int8").errors ==
        Has("Did you mean 'default_precision'?"));
}

TEST_CASE_FIXTURE(TwoPrecisions, "check says what a faster precision would gain, unless one is chosen") {
  CHECK(editgauge("check two.yaml").out == Has("this CPU multiplies int8", "default_precision=fastest"));
  const Json timed = Json::parse(editgauge("check two.yaml --deep --json").out)["speed"];
  REQUIRE(timed.size() == 1);
  CHECK(timed[0].get<std::string>() == Has("sam2", "in fp32", "which is int8", "times as fast"));
  CHECK_FALSE(editgauge("check two.yaml --set default_precision=fp32").out == Has("fastest"));
}

}  // namespace
}  // namespace editgauge::test
