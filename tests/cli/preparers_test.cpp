#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

/// The reference has a white square of 10 in its corner, and half.png keeps its upper half.
struct Prepared : Shell {
  Prepared() {
    folder.write("p.yaml", R"(
metric_configs:
  inside: {pipe_name: pixel-pipe, metric: l1, scope: edit_area}
  whole: {pipe_name: pixel-pipe, metric: l1}
)");
  }

  /// Each row is the fields of a pair beside its key and files.
  std::vector<Json> run(const std::string& options, const std::vector<Json>& rows = {Json::object()}) {
    std::string pairs;
    for (int key = 0; const Json& row : rows) {
      Json pair{{"key", key++}, {"ref", "ref.png"}, {"edited", "half.png"}};
      pair.update(row);
      pairs += to_text(pair) + '\n';
    }
    folder.write("p.jsonl", pairs);
    last = editgauge("run p.yaml --pairs p.jsonl --out run --threads 1 " + options + both);
    REQUIRE_MESSAGE(fs::exists(folder / "run/results.jsonl"), last.errors);
    return read_json_lines(folder / "run/results.jsonl");
  }

  [[nodiscard]] std::ptrdiff_t calls() const { return std::ranges::count(read_file(folder / "calls"), '\n'); }

  std::string both = plugins("scripted_preparer") + plugins("scripted_pipe");
  Outcome last{};
};

TEST_CASE_FIXTURE(Prepared, "a preparer's boxes or mask serve a pair that has none of its own") {
  folder.write("large.png", picture({40, 30}, {{0, 0, 20, 20}}));
  CHECK(run("--set 'prepare.boxes={}'", {{{"coords", {0, 0, 20, 20}}}}).at(0)["scores"]["inside"] == 0.125);
  for (const char* key : {"boxes", "mask"}) {
    const auto results = run(fmt::format("--set 'prepare.{}={{}}'", key), {Json::object(), {{"mask", "large.png"}}});
    CHECK(results.at(0)["scores"]["inside"] == 0.5);
    CHECK(results.at(1)["scores"]["inside"] == 0.125);
    const auto inputs = read_json_lines(folder / "run/inputs.jsonl");
    CHECK(inputs.at(0)["prepared"].contains(key));
  }
  CHECK(run("--set prepare.boxes=false").at(0)["nulls"]["inside"]["kind"] == "not_applicable");
}

TEST_CASE_FIXTURE(Prepared, "a preparer's text fills only what the pair leaves empty") {
  const auto results = run("--set prepare.text.side=7 --set 'metric_configs.told={pipe_name: scripted-pipe}'",
                           {Json::object(), {{"instruction", "3"}}});
  CHECK(results.at(0)["scores"]["told"] == 7);
  CHECK(results.at(1)["scores"]["told"] == 3);
}

TEST_CASE_FIXTURE(Prepared, "a preparer's matrix moves the edit back, and what is then uncovered does not count") {
  folder.write("ref.png", picture({40, 30}, {{5, 5, 10, 10}, {36, 0, 4, 30}}));
  folder.write("half.png", picture({40, 30}, {{9, 5, 10, 10}}));
  CHECK(run("").at(0)["scores"]["whole"] == doctest::Approx((80.0 + 120) / 1200));
  CHECK(run("--set prepare.matrix.side=4").at(0)["scores"]["whole"] == 0);
}

TEST_CASE_FIXTURE(Prepared, "a preparer that goes wrong costs only the entries that needed it") {
  const auto results = run("--set 'prepare.boxes={}'",
                           {{{"task", "throw"}}, {{"task", "crash"}}, {{"task", "nothing"}}, Json::object()});
  CHECK(results.at(0)["nulls"]["inside"] == Json{{"kind", "failed"}, {"reason", "boxes: as ordered"}});
  CHECK(to_text(results.at(1)["nulls"]["inside"]) == Has("failed", "boxes: it crashed"));
  CHECK(results.at(2)["nulls"]["inside"] == Json{{"kind", "not_applicable"}, {"reason", "boxes: found nothing"}});
  CHECK(results.at(3)["scores"]["inside"] == 0.5);
  for (const Json& result : results) CHECK(result["scores"]["whole"] == doctest::Approx(50.0 / 1200));

  CHECK(to_text(run("--set prepare.boxes.gives=mask").at(0)["nulls"]) == Has("does not declare gives_mask"));
}

TEST_CASE_FIXTURE(Prepared, "a preparer sees and is cached by only what it declares") {
  folder.write("other.png", picture({40, 30}));
  const std::string logged = "--set prepare.boxes.log=calls";
  run(logged, {{{"instruction", "a"}}, {{"instruction", "b"}, {"edited", "other.png"}}});
  CHECK(calls() == 1);
  const Json found = read_json_lines(folder / "run/inputs.jsonl").at(1)["prepared"]["boxes"];
  CHECK(found["saw_edit"] == false);
  CHECK(found["saw"] == "");

  CHECK(run(logged, {{{"task", "new"}}}).at(0)["scores"]["inside"] == 0.5);
  CHECK(calls() == 2);
  CHECK(run(logged + " --set prepare.boxes.side=20").at(0)["scores"]["inside"] == 0.125);
  run(logged, {{{"task", "throw"}}});
  run(logged, {{{"task", "throw"}}});
  CHECK(calls() == 5);
}

TEST_CASE_FIXTURE(Prepared, "runs that were prepared differently are not compared, and a report needs no preparer") {
  run("--set 'prepare.boxes={}'");
  fs::rename(folder / "run", folder / "before");
  run("--set prepare.boxes.side=20");
  const std::string refused = refusal("compare before run");
  CHECK(refused == Has("prepare.boxes", "side"));
  CHECK(refused.find("side:") == refused.rfind("side:"));  // Once, though it holds for both entries.
  run("--set 'prepare.boxes={}' --set 'metric_configs={" + std::string(fake_iou) + "}'" + with_fake());
  REQUIRE(editgauge("report run --out report.html").status == 0);
  CHECK(read_file(folder / "report.html") == Has("square"));
}

TEST_CASE_FIXTURE(Prepared, "a preparer's key and options are checked before anything is scored") {
  const std::string command = "run configs/pixel.yaml --out run" + both;
  CHECK(refusal(command + " --set 'prepare.boxs={}'") == Has("boxs", "'boxes'"));
  CHECK(refusal(command + " --set prepare.boxes.sid=3") == Has("sid", "'side'"));
}

TEST_CASE_FIXTURE(Prepared, "score and run give one result and share the cache") {
  const std::string logged = "--set prepare.boxes.log=calls";
  const Json result = run(logged).at(0);
  const Outcome outcome = editgauge("score --config p.yaml ref.png half.png --json " + logged + both);
  CHECK(Json::parse(outcome.out)["scores"] == result["scores"]);
  CHECK(calls() == 1);
}

}  // namespace
}  // namespace editgauge::test
