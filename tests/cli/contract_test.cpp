#include "shell.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(Shell, "every built-in pipe keeps the contract") {
  const Json pipes = Json::parse(editgauge("pipes --json").out)["pipes"];
  REQUIRE(pipes.size() >= 2);
  // With its usual grid, this pipe alone would take minutes.
  folder.write("coarse.yaml", R"(
metric_configs:
  count_change: &entry {pipe_name: objects-pipe, init_config: {backend: fake, passes: [{grid: 64}]}}
  object_recall: {<<: *entry, scope: edit_area}
  object_precision: {<<: *entry, scope: unedit_area}
  matched_iou: *entry
)");
  // They need a preparer, a server, or an ONNX file. test_networks.py has the last kind.
  const std::set<std::string> without_fakes{"drift-pipe",          "judge-pipe",
                                            "onnx-pipe",           "depth-anything-v2-pipe",
                                            "face-identity-pipe",  "hair-consistency-pipe",
                                            "body-appearance-pipe"};
  for (const Json& pipe : pipes) {
    const std::string key = pipe["key"];
    if (without_fakes.contains(key)) continue;
    const Outcome outcome = editgauge("pipes --verify " + key + (key == "objects-pipe" ? " --config coarse.yaml" : ""));
    CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.errors);
  }
}

TEST_CASE_FIXTURE(Shell, "--verify finds each way to break the contract under its own rule") {
  const Outcome outcome = editgauge("pipes breaker-pipe --verify --json" + plugins("contract_breaker"));
  CHECK(outcome.status == 1);
  const Json checks = Json::parse(outcome.out)["checks"];
  std::map<std::string, std::string> breaches;
  for (const Json& check : checks) {
    if (!check["breach"].is_null())
      breaches[check["entry"]] += check["rule"].get<std::string>() + ": " + check["breach"].get<std::string>() + '\n';
  }
  CHECK(breaches["throws"] == Has("no boxes: it threw"));
  CHECK(breaches["divides"] == Has("a one-pixel box: it returned", "nan"));
  CHECK(breaches["crashes"] == Has("a whole-image box: it crashed"));
  CHECK(breaches["overshoots"] ==
        "the declared range: it gave 1.5 for equal images, but declares a range from 0 to 1\n");
  CHECK(breaches["counts"] == Has("determinism: it gave", "in another process"));
  CHECK(breaches["remembers"].starts_with("determinism: it gave"));
  CHECK(breaches["scribbles"] == Has("an ordinary pair: it wrote to the request's pixels"));
  CHECK(breaches["abstains"] == Has("there is no face", "--pair"));
  CHECK(breaches["races"].starts_with("thread safety: it gave"));
}

TEST_CASE_FIXTURE(Shell, "--verify takes a config's own entries and pictures and stops a pipe that hangs") {
  CHECK(editgauge("pipes sam-pipe --verify --config grabcut-iou --pair ref.png half.png 0,0,20,20").status == 0);
  CHECK(refusal("pipes pixel-pipe --verify --config grabcut-iou") == Has("no entry with pipe_name: pixel-pipe"));
  folder.write("slow.yaml",
               "metric_configs: {told: {pipe_name: scripted-pipe, timeout: 1, runtime_params: {milliseconds: 300}}}");
  const std::string command = "pipes scripted-pipe --verify --config slow.yaml" + plugins("scripted_pipe");
  CHECK(editgauge(command).out == Has("determinism", "FAILED: it did not finish within 1 s"));
  folder.write("slow.yaml", "metric_configs: {told: {pipe_name: scripted-pipe, init_config: {constructor: throw}}}");
  CHECK(refusal(command) == Has("as ordered", "cannot be made"));
}

}  // namespace
}  // namespace editgauge::test
