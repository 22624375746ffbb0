#include "results/summary.hpp"

#include <fmt/format.h>

#include "results/table.hpp"
#include "support/names.hpp"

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
                  {"seconds", summary.work.seconds}};
  return {{"format_version", run_format_version},
          {"editgauge_version", EDITGAUGE_VERSION},
          {"pairs", summary.pairs},
          {"pairs_in_input", summary.pairs_in_input},
          {"metrics", metrics},
          {"flags", summary.flags},
          {"work", work},
          {"fingerprint", summary.fingerprint}};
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

}  // namespace editgauge
