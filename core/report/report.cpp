#include "report/report.hpp"

#include <fmt/format.h>

#include "compare/account.hpp"
#include "report/figures.hpp"
#include "report/gallery.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* page =
#include "report.html.inc"
    ;
constexpr const char* style =
#include "report.css.inc"
    ;
constexpr const char* script =
#include "report.js.inc"
    ;

/// The last steps of each run's path, as many as tell the runs apart.
std::vector<std::string> labels_of(std::span<const StoredRun> runs) {
  std::vector<fs::path> rests;
  for (const StoredRun& run : runs) rests.push_back(resolve_path({}, run.folder.string()).lexically_normal());
  const std::size_t distinct = std::set(rests.begin(), rests.end()).size();
  std::vector<std::string> names(runs.size());
  do {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      names[i] = rests[i].filename().string() + (names[i].empty() ? "" : "/" + names[i]);
      rests[i] = rests[i].parent_path();
    }
  } while (std::set(names.begin(), names.end()).size() < distinct);
  return names;
}

Json comparison_json(const Comparison& comparison) {
  const Account account = account_of(comparison);
  Json tables = Json::array();
  for (const auto& [title, rows, sides] : account.tables)
    tables.push_back({{"title", title}, {"rows", rows}, {"sides", sides}});
  return {{"passed", comparison.passed()}, {"stale", account.stale}, {"headline", account.headline},
          {"failures", account.failures},  {"tables", tables},       {"notes", account.notes}};
}

Json metric_json(std::span<const StoredRun> runs, const StoredRun* baseline, const Roster& roster,
                 const Column& column) {
  const StoredRun& last = runs.back();
  Json metric = last.summary.at("metrics").at(column.name);
  metric.erase("by_editor");
  metric.erase("by_task");
  Json fingerprint = last.summary.at("fingerprint").at(column.name);
  for (const char* with_paths : {"init_config", "runtime_params"}) fingerprint.erase(with_paths);
  metric.update({{"name", column.name},
                 {"fingerprint", fingerprint},
                 {"leaderboard", leaderboard(roster, column)},
                 {"tasks", task_means(last, column)},
                 {"histogram", histogram(last, baseline, column)},
                 {"editors_with_nulls", editors_with_nulls(roster, column)},
                 {"nulls", null_reasons(roster, column)},
                 {"trend", trend(runs, column)}});
  return metric;
}

}  // namespace

std::string make_report(std::span<const StoredRun> runs, const Comparison* comparison, const ReportSettings& settings,
                        Reporter& reporter) {
  const Roster roster(runs);
  const std::vector<std::string> names = labels_of(runs);
  Json data{{"title", settings.title.empty() ? names.back() : settings.title},
            {"version", EDITGAUGE_VERSION},
            {"runs", names},
            {"left_out", Json::array()},
            {"pairs", runs.back().pairs.size()},
            {"editors", runs.back().editors().size()},
            {"flags", runs.back().summary.value("flags", Json::object())},
            {"comparison", comparison != nullptr ? comparison_json(*comparison) : Json()},
            {"metrics", Json::array()},
            {"gallery", gallery(roster, comparison, settings.pictures, reporter)}};
  for (const StoredRun* run : roster.left_out) {
    data["left_out"].push_back(names[static_cast<std::size_t>(run - runs.data())]);
    reporter.warn(
        fmt::format("{} is left out of the leaderboard and the gallery: it lacks an entry of the last run, or was "
                    "measured differently",
                    run->folder.string()));
  }
  // One that was measured differently has no place on the same axis.
  const StoredRun* baseline =
      comparison != nullptr && comparison->allowed_changes.empty() ? comparison->baseline : nullptr;
  for (const Column& column : roster.columns) data["metrics"].push_back(metric_json(runs, baseline, roster, column));

  // Users' text is in the data alone, and the script only ever makes text nodes of it.
  return fmt::format(fmt::runtime(page), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("data", to_script_text(data)));
}

}  // namespace editgauge
