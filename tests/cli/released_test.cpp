// What users stored with the first release must open in every later one.
#include <boost/algorithm/string/replace.hpp>

#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

struct Released : Shell {
  /// False if the reference data is not here.
  [[nodiscard]] bool unpack() const {
    const auto data = test_data_or_skip();
    if (!data) return false;
    for (const auto& file : fs::recursive_directory_iterator(*data / "released")) {
      if (!file.is_regular_file()) continue;
      folder.write(file.path().lexically_relative(*data / "released"),
                   boost::replace_all_copy(read_file(file), "@SHARED@", fs::absolute(*data).string()));
    }
    return true;
  }
};

/// Later releases may add fields, and may change no figure.
void check_holds(const Json& now, const Json& released, const std::string& place = "") {
  if (!released.is_object()) {
    CHECK_MESSAGE(now == released, place);
    return;
  }
  for (const auto& [name, value] : released.items()) check_holds(now.at(name), value, place + "/" += name);
}

TEST_CASE_FIXTURE(Released, "released runs compare as they did") {
  if (!unpack()) return;
  const Outcome outcome = editgauge("compare baseline tonight --json");
  Json released = read_json(folder / "compare.json");
  // These were beyond what the metrics can do.
  for (Json& metric : released["metrics"]) metric["detectable_drop"] = nullptr;
  for (const char* interval : {"ci95", "improvement_ci95"}) released["metrics"]["presence"][interval] = {-1, 1};
  for (const char* part : {"format_version", "pairs", "metrics"})
    check_holds(Json::parse(outcome.out).at(part), released.at(part), part);
  CHECK(outcome.status == 3);  // Two references cannot show a drop.
}

TEST_CASE_FIXTURE(Released, "released shards merge into the released run, which has a report and an export") {
  if (!unpack()) return;
  const Outcome merged = editgauge("merge shards --out merged");
  REQUIRE_MESSAGE(merged.status == 0, merged.errors);
  for (const char* file : {"results.jsonl", "results.csv", "inputs.jsonl", "evidence.jsonl"})
    CHECK_MESSAGE(read_file(folder / "merged" / file) == read_file(folder / "tonight" / file), file);
  check_holds(read_json(folder / "merged/summary.json").at("metrics"),
              read_json(folder / "tonight/summary.json").at("metrics"));

  const Outcome report = editgauge("report tonight --baseline baseline --out report.html");
  CHECK_MESSAGE(report.status == 0, report.errors);
  CHECK(read_file(folder / "report.html") == Has("parrot_add_bowl_1", "data:image/"));
  CHECK(editgauge("export tonight --format coco --out export.json").status == 0);
}

TEST_CASE_FIXTURE(Released, "the released cache opens without a warning") {
  if (!unpack()) return;
  const std::string command = "run configs/pixel.yaml --out run --cache cache";
  CHECK(editgauge(command).errors.find("warning") == std::string::npos);
  REQUIRE(editgauge(command).status == 0);
  CHECK(read_json(folder / "run/summary.json")["work"]["pairs_cached"] == 2);
}

TEST_CASE_FIXTURE(Released, "the released objects folder keeps its proposals and its review, with no model") {
  if (!unpack()) return;
  const Json released = read_json(folder / "objects/proposals.json").at("annotations");
  const Outcome outcome = editgauge("objects decide objects --remove 1 --reason twice --json");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  CHECK(Json::parse(outcome.out).at("decisions").size() == 2);
  CHECK(read_json(folder / "objects/proposals.json").at("annotations") == Json(released.begin() + 1, released.end()));
}

}  // namespace
}  // namespace editgauge::test
