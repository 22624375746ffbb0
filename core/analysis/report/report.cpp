#include "report/report.hpp"

#include <fmt/format.h>

#include "compare/account.hpp"
#include "report/agreement_data.hpp"
#include "report/figures.hpp"
#include "report/gallery.hpp"
#include "report/page.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr const char* script =
#include "report.js.inc"
    ;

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
  if (fingerprint.contains("prepare")) {
    for (Json& preparer : fingerprint["prepare"]) preparer.erase("init_config");
  }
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
  std::vector<std::filesystem::path> folders;
  for (const StoredRun& run : runs) folders.push_back(run.folder);
  const std::vector<std::string> names = short_names(folders);
  std::vector<Listing> disputed;
  const Json agreement = settings.study != nullptr ? agreement_data(*settings.study, disputed) : Json();
  Json data{{"title", settings.title.empty() ? names.back() : settings.title},
            {"version", EDITGAUGE_VERSION},
            {"runs", names},
            {"left_out", Json::array()},
            {"pairs", runs.back().pairs.size()},
            {"editors", runs.back().editors().size()},
            {"flags", runs.back().summary.value("flags", Json::object())},
            {"comparison", comparison != nullptr ? comparison_json(*comparison) : Json()},
            {"metrics", Json::array()},
            {"agreement", agreement},
            {"gallery", gallery(roster, disputed, comparison, settings, reporter)}};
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

  return fill_page(script, data);
}

}  // namespace editgauge
