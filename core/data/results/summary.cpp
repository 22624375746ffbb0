#include "results/summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "api/names.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

Json figures_json(const Figures& figures, Direction direction) {
  Json record{{"mean", nullptr},
              {"ci95", nullptr},
              {"median", nullptr},
              {"scored", figures.scored},
              {"not_applicable", figures.not_applicable},
              {"failed", figures.failed},
              {"coverage", figures.coverage()},
              {"direction", name_of(direction)}};
  if (figures.estimate) {
    record["mean"] = figures.estimate->mean;
    record["median"] = figures.estimate->median;
    if (const auto& interval = figures.estimate->ci95) record["ci95"] = {interval->lowest, interval->highest};
  }
  return record;
}

Json groups_json(const std::map<std::string, Figures>& groups, Direction direction) {
  Json record = Json::object();
  for (const auto& [name, figures] : groups) record[name] = figures_json(figures, direction);
  return record;
}

std::vector<std::string> table_row(std::string label, const Figures& figures, Direction direction) {
  std::string mean = "-";
  std::string interval = "-";
  if (figures.estimate) {
    mean = format_score(figures.estimate->mean);
    if (const auto& range = figures.estimate->ci95)
      interval = fmt::format("{} to {}", format_score(range->lowest), format_score(range->highest));
  }
  return {std::move(label),
          mean,
          interval,
          direction == Direction::none ? "-" : name_of(direction),
          std::to_string(figures.scored),
          std::to_string(figures.not_applicable),
          std::to_string(figures.failed)};
}

/// One warning for all the metrics of which the same is to be said.
void warn_of_nulls(std::span<const MetricSummary> metrics, double min_coverage, Reporter& reporter) {
  Json names_by_complaint = Json::object();
  for (const MetricSummary& metric : metrics) {
    const auto complain = [&](const std::string& text) { names_by_complaint[text].push_back(metric.column.name); };
    const Figures& figures = metric.overall;
    if (figures.failed > 0)
      complain(fmt::format("failed for {}. The first is {}", counted(figures.failed, "pair"), metric.first_failure));
    if (figures.coverage() < min_coverage && figures.scored > 0)
      complain(fmt::format("had a coverage of {:.4g}, under --min-coverage {}", figures.coverage(), min_coverage));
    if (figures.scored == 0) complain("scored no pair; results.jsonl gives each reason");
  }
  for (const auto& [complaint, names] : names_by_complaint.items())
    reporter.warn(fmt::format("{} {}", fmt::join(names.get<std::vector<std::string>>(), ", "), complaint));
}

bool is_complete(const Figures& figures, bool is_a_shard, double min_coverage) {
  // A shard may well hold no pair that a metric applies to, and a launcher would end all ranks for its exit status.
  return (figures.scored > 0 || is_a_shard) && figures.coverage() >= min_coverage;
}

}  // namespace

Json to_json(const Summary& summary) {
  Json metrics = Json::object();
  for (const MetricSummary& metric : summary.metrics) {
    Json record = figures_json(metric.overall, metric.column.direction);
    record["range"] = {metric.column.range.lowest, metric.column.range.highest};
    record["by_editor"] = groups_json(metric.by_editor, metric.column.direction);
    record["by_task"] = groups_json(metric.by_task, metric.column.direction);
    metrics[metric.column.name] = std::move(record);
  }
  const Json work{{"images_encoded", summary.work.images_encoded},
                  {"images_embedded", summary.work.images_embedded},
                  {"pairs_computed", summary.work.pairs_computed},
                  {"pairs_cached", summary.work.pairs_cached},
                  {"calls", summary.work.chat.calls},
                  {"prompt_tokens", summary.work.chat.prompt_tokens},
                  {"completion_tokens", summary.work.chat.completion_tokens},
                  {"seconds", summary.work.seconds}};
  Json record{{"format_version", run_format_version},
              {"editgauge_version", EDITGAUGE_VERSION},
              {"pairs", summary.pairs},
              {"pairs_in_input", summary.pairs_in_input},
              {"metrics", metrics},
              {"flags", summary.flags},
              {"work", work},
              {"fingerprint", summary.fingerprint}};
  for (const auto& [entry, names] : summary.served_models) record["fingerprint"][entry]["served_model"] = names;
  if (const auto& shard = summary.shard) {
    record["shard"] = {{"index", shard->index},
                       {"count", shard->count},
                       {"pairs_in_run", shard->pairs_in_run},
                       {"pairs_sha256", shard->pairs_sha256}};
  }
  return record;
}

std::string to_table(const Summary& summary) {
  Table table{{"metric", "mean", "95% interval", "better", "scored", "not applicable", "failed"}};
  for (const MetricSummary& metric : summary.metrics) {
    table.push_back(table_row(metric.column.name, metric.overall, metric.column.direction));
    if (metric.by_editor.size() < 2) continue;
    for (const auto& [editor, figures] : metric.by_editor)
      table.push_back(table_row("  " + editor, figures, metric.column.direction));
  }
  return align(table, "lrrlrrr");
}

bool sum_up(const Summary& summary, const std::filesystem::path& folder, double min_coverage, Reporter& reporter) {
  if (summary.pairs > 0) warn_of_nulls(summary.metrics, min_coverage, reporter);
  std::vector<std::string> flags;
  for (const auto& [flag, count] : summary.flags) flags.push_back(fmt::format("{} {}", count, flag));
  if (!flags.empty()) reporter.note(fmt::format("Flags: {}", fmt::join(flags, ", ")));
  for (const auto& [entry, names] : summary.served_models) {
    if (names.size() > 1)
      reporter.warn(fmt::format("{} has replies from {}; set model to one of them", entry, fmt::join(names, " and ")));
  }
  const Work& work = summary.work;
  if (const auto& [calls, read, written] = work.chat; calls > 0 || !summary.served_models.empty())
    reporter.note(fmt::format("{} to servers, with {} prompt tokens and {} completion tokens", counted(calls, "call"),
                              read, written));
  reporter.note(fmt::format(
      "{} in {:.1f} s, {} from the cache, {} encoded{}. Results are in {}", counted(summary.pairs, "pair"),
      work.seconds, work.pairs_cached, counted(work.images_encoded, "image"),
      work.images_embedded > 0 ? fmt::format(" and {} embedded", work.images_embedded) : "", folder.string()));
  return summary.pairs == 0 || std::ranges::all_of(summary.metrics, [&](const MetricSummary& metric) {
           return is_complete(metric.overall, summary.shard.has_value(), min_coverage);
         });
}

}  // namespace editgauge
