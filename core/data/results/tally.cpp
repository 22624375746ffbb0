#include "results/tally.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace editgauge {

Tally::Tally(std::span<const Column> columns) {
  for (const Column& column : columns) columns_.push_back({.column = column});
}

void Tally::add(const Json& result, const Json& input) {
  const std::size_t pair = all_.emplace_back(all_.size());
  clusters_.push_back(cluster_of(plain_text(input.at("ref").at("sha256"))));
  for (const Json& flag : result.at("flags")) ++flags_[flag.get<std::string>()];
  if (const Json& editor = result.at("editor"); !editor.is_null()) by_editor_[plain_text(editor)].push_back(pair);
  if (const Json task = result.at("meta").value("task", Json()); !task.is_null())
    by_task_[plain_text(task)].push_back(pair);

  for (ColumnTally& tally : columns_) {
    const Json& score = result.at("scores").at(tally.column.name);
    tally.values.push_back(score.is_null() ? 0 : score.get<double>());
    Outcome& outcome = tally.outcomes.emplace_back(Outcome::scored);
    if (!score.is_null()) continue;
    const Json& null = result.at("nulls").at(tally.column.name);
    outcome = null.at("kind") == "failed" ? Outcome::failed : Outcome::not_applicable;
    if (outcome == Outcome::failed && tally.first_failure.empty())
      tally.first_failure = fmt::format("{}: {}", plain_text(result.at("key")), plain_text(null.at("reason")));
  }
}

Figures Tally::figures(const ColumnTally& tally, const Group& group) const {
  Figures found;
  std::vector<Observation> scored;
  for (const std::size_t pair : group) {
    if (tally.outcomes[pair] == Outcome::scored) {
      scored.push_back({tally.values[pair], clusters_[pair]});
    } else {
      ++(tally.outcomes[pair] == Outcome::failed ? found.failed : found.not_applicable);
    }
  }
  found.scored = scored.size();
  found.estimate = estimate(scored, tally.column.range);
  return found;
}

Summary Tally::summarise() const {
  Summary summary{.pairs = all_.size(), .flags = flags_};
  for (const ColumnTally& tally : columns_) {
    MetricSummary metric{.column = tally.column, .overall = figures(tally, all_), .first_failure = tally.first_failure};
    for (const auto& [editor, group] : by_editor_) metric.by_editor[editor] = figures(tally, group);
    for (const auto& [task, group] : by_task_) metric.by_task[task] = figures(tally, group);
    summary.metrics.push_back(std::move(metric));
  }
  return summary;
}

}  // namespace editgauge
