#include "shell.hpp"

namespace editgauge::test {
namespace {

struct Stencilled : Shell {
  Stencilled() {
    folder.write("model/graph.onnx", "4");
    folder.write("model/vocab.txt", "2");
    folder.write("s.yaml", "metric_configs: {iou: {pipe_name: sam-pipe, init_config: {model_path: model}}}");
  }

  [[nodiscard]] std::string command(const std::string& out, const std::string& options = "") const {
    return fmt::format("run s.yaml --pairs pairs.jsonl --out {} {} {}", out, plugins("stencil"),
                       options.empty() ? "" : "--set metric_configs.iou.init_config.backend_options." + options);
  }

  [[nodiscard]] int mask_area(const std::string& out, const std::string& options = "") const {
    const Outcome outcome = editgauge(command(out, options));
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
    return read_json_lines(folder / out / "evidence.jsonl").at(0)["boxes"][0]["ref"]["area"];
  }
};

TEST_CASE_FIXTURE(Stencilled,
                  "each of a model's files and back end options reaches it, its cache key and its fingerprint") {
  CHECK(mask_area("first") == 7 * 7);
  CHECK(mask_area("wider", "margin=3") == 9 * 9);
  CHECK(refusal("compare first wider") == Has("backend_options.stencil.margin"));
  folder.write("model/vocab.txt", "5");
  CHECK(mask_area("retrained") == 10 * 10);
  CHECK(refusal("compare first retrained") == Has("files.stencil.vocab.txt"));
}

TEST_CASE_FIXTURE(Stencilled, "a back end's options are checked, and a file that it lacks is named") {
  CHECK(refusal(command("run", "margn=3")) == Has("margn", "'margin'"));
  CHECK(refusal(command("run", "margin=wide")) == Has("backend_options.margin", "a whole number"));
  fs::remove(folder / "model/vocab.txt");
  CHECK(refusal(command("run")) == Has("graph.onnx", "also needs vocab.txt"));
}

}  // namespace
}  // namespace editgauge::test
