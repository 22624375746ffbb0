#include "shell.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(Shell, "run prints its table as data and the rest as plain lines for a log") {
  const Outcome outcome = editgauge("run configs/pixel.yaml --out night");
  CHECK(outcome.status == 0);
  CHECK(outcome.out ==
        "metric    mean  95% interval  better  scored  not applicable  failed\n"
        "l1      0.1250             -  lower        1               1       0\n");
  CHECK(outcome.errors == Has("Scoring: 0/2 pairs\n", "Results are in night"));
  CHECK(outcome.errors.find_first_of("\x1b\r") == std::string::npos);
  CHECK(read_json_lines(folder / "night/results.jsonl").size() == 2);
}

TEST_CASE_FIXTURE(Shell, "run --profile lists the stages that ran in their order and leaves out waiting") {
  const std::string out =
      editgauge("run configs/fake.yaml --pairs pairs.jsonl --out night --profile" + with_fake()).out;
  std::size_t place = 0;
  for (const char* stage : {"read files", "decode images", "flags", "load model", "entry iou", "encode"}) {
    place = out.find(fmt::format("\n{} ", stage), place);
    REQUIRE_MESSAGE(place != std::string::npos, std::string(stage), " in ", out);
  }
  CHECK(out == Has("\nprompt ", "\ncache ", "\nwrite results ", "MiB of memory"));
  CHECK_FALSE(out == Has("waiting"));
}

TEST_CASE_FIXTURE(Shell, "run takes its options") {
  const Outcome outcome = editgauge(
      "run --set metric_configs.iou.direction=lower configs/fake.yaml --pairs pairs.jsonl --out night --limit 1 "
      "--threads 3 --quiet" +
      with_fake());
  CHECK(outcome.status == 0);
  CHECK(outcome.out == Has("0.5000", "lower"));
  CHECK(outcome.errors.empty());
  CHECK(read_json(folder / "night/summary.json")["pairs"] == 1);
}

TEST_CASE_FIXTURE(Shell, "a metric that scored no pair makes the run incomplete and says why") {
  folder.write("gone.jsonl", R"({"key": "\u001b[2J", "ref": "gone.png", "edited": "half.png"})");
  const Outcome outcome = editgauge("run configs/pixel.yaml --pairs gone.jsonl --out night");
  CHECK(outcome.status == 3);
  CHECK(outcome.errors == Has("?[2J: gone.png", "l1 scored no pair"));
  CHECK(fs::exists(folder / "night/summary.json"));
}

TEST_CASE_FIXTURE(Shell, "coverage under --min-coverage makes the run incomplete") {
  CHECK(editgauge("run configs/pixel.yaml --out night --min-coverage 0.5").status == 0);
  const Outcome outcome = editgauge("run configs/pixel.yaml --out night --min-coverage 0.51");
  CHECK(outcome.status == 3);
  CHECK(outcome.errors == Has("l1 had a coverage of 0.5"));
}

TEST_CASE_FIXTURE(Shell, "the cache is on by default and can be shown and pruned and left out") {
  CHECK(editgauge("run configs/pixel.yaml --out night --no-cache").errors == Has("0 from the cache"));
  CHECK(Json::parse(editgauge("cache info --json").out)["records"] == 0);
  CHECK_FALSE(fs::exists(folder / "cache"));
  CHECK(editgauge("run configs/pixel.yaml --out night").errors == Has("0 from the cache"));
  CHECK(editgauge("run configs/pixel.yaml --out night").errors == Has("2 from the cache"));
  CHECK(editgauge("run configs/pixel.yaml --out night --cache other").errors == Has("0 from the cache"));
  CHECK(Json::parse(editgauge("cache prune --json").out)["records"] == 4);
  CHECK(Json::parse(editgauge("cache prune --all --json").out)["records_dropped"] == 4);
  CHECK(editgauge("cache info").out == Has("records         0"));
}

TEST_CASE_FIXTURE(Shell, "a typo stops the run with status 2 and does not yield a night of nulls") {
  const std::string run = "run configs/pixel.yaml --out night --set metric_configs.l1.";
  CHECK(refusal(run + "scoep=x") == Has("error:", "'scope'"));
  CHECK(refusal(run + "metric=l2") == Has("Unsupported metric: l2"));
  CHECK(refusal(run + "pipe_name=nope") == Has("unknown pipe 'nope'"));
  CHECK(refusal(run + "pipe_name=mine" + plugins("other_abi")) == Has("other_abi.so", "rebuild"));
  CHECK(refusal("run configs/fake.yaml --pairs pairs.jsonl --out night --set "
                "metric_configs.iou.init_config.model_path=ref.png") == Has("ref.png", "neither"));
  CHECK(refusal("run configs/fake.yaml --out night") == Has("--pairs"));
  CHECK(refusal("run configs/pixel.yaml --out night --pairs ''") == Has("--pairs", "empty"));
  CHECK(refusal("run configs/pixel.yaml") == Has("--out", "editgauge run --help"));
  CHECK(refusal("run configs/pixel.yaml --out night --threads 0") == Has("--threads"));
  CHECK(editgauge("run configs/pixel.yaml --out night", "export EDITGAUGE_MAX_PIXELS=many;").status == 2);
  CHECK(refusal("fetch configs/fake.yaml") == Has("unknown segmenter back end 'fake'"));
  CHECK(refusal("rnu") == Has("rnu"));
  CHECK(refusal("") == Has("run", "score"));
  CHECK_FALSE(fs::exists(folder / "night/results.jsonl"));
}

TEST_CASE_FIXTURE(Shell, "score prints each box or JSON with the evidence") {
  const std::string score = "score ref.png half.png --config configs/fake.yaml" + with_fake();
  const Outcome plain = editgauge(score + " --box -5,0,20,20.5 --box 9,9,1,1");
  CHECK(plain.status == 0);
  CHECK(plain.out == Has("iou ", "box -5,0,20,20.5  0.5000", "skipped  its corners are reversed"));

  const Json record = Json::parse(editgauge(score + " --json --box 0,0,20,20 0,0,10,5").out);
  CHECK(record["scores"]["iou"] == 0.75);
  CHECK(record["evidence"][0]["boxes"][1]["ref"]["area"] == 50);

  CHECK(editgauge("score --box 0,0,20,20 ref.png half.png --config configs/pixel.yaml").out == Has("0.1250"));
  CHECK(editgauge(score).status == 3);
  CHECK(refusal(score + " --box 1,2,3") == Has("1,2,3", "four numbers"));
  CHECK(refusal("score gone.png half.png --box 1,2,3,4") == Has("gone.png"));
  CHECK(refusal("score ref.png half.png") == Has("--box"));
}

TEST_CASE_FIXTURE(Shell, "pipes shows what the pipes declare and every library that cannot load") {
  CHECK(editgauge("pipes").out == Has("pixel-pipe  ", "  psnr, mse, l1\n", "sam-pipe"));
  CHECK(editgauge("pipes sam-pipe").out == Has("region_iou", "needs boxes", "model_path", "default \"auto\""));
  CHECK(Json::parse(editgauge("pipes pixel-pipe --json").out)["metrics"][1]["direction"] == "lower");
  CHECK(refusal("pipes sam") == Has("sam-pipe"));

  const Outcome broken = editgauge("pipes --json" + plugins("no_entry_point"));
  CHECK(broken.status == 2);
  CHECK(broken.errors == Has("no_entry_point.so"));
  CHECK(Json::parse(broken.out)["pipes"].size() == Json::parse(editgauge("pipes --json").out)["pipes"].size());
}

TEST_CASE_FIXTURE(Shell, "help has an example for every command and the version is printed") {
  for (const std::string command : {"run", "score", "check", "pipes", "fetch", "cache", "export"}) {
    const Outcome help = editgauge(command + " --help");
    CHECK(help.status == 0);
    CHECK(help.out == Has("Example:\n  editgauge " + command));
  }
  CHECK(editgauge("--version").out == "editgauge " EDITGAUGE_VERSION "\n");
}

TEST_CASE_FIXTURE(Shell, "output that cannot be written is an error") {
  CHECK(refusal("pipes >/dev/full") == Has("standard output"));
}

}  // namespace
}  // namespace editgauge::test
