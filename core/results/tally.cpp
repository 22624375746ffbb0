#include "results/tally.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace editgauge {

Tally::Tally(std::span<const Column> columns) {
  for (const Column& column : columns) columns_.push_back({.column = column});
}

void Tally::add(const Json& result, const Json& input) {
  ++pairs_;
  for (const Json& flag : result.at("flags")) ++flags_[flag.get<std::string>()];
  const std::uint64_t cluster = cluster_of(plain_text(input.at("ref").at("sha256")));
  const Json& editor = result.at("editor");
  const Json task = result.at("meta").value("task", Json());

  for (ColumnTally& tally : columns_) {
    const Json& score = result.at("scores").at(tally.column.name);
    const Json null = result.at("nulls").value(tally.column.name, Json());
    const bool has_failed = score.is_null() && null.at("kind") == "failed";
    const auto count_in = [&](Group& group) {
      if (score.is_null()) {
        ++(has_failed ? group.failed : group.not_applicable);
      } else {
        group.scored.push_back({score.get<double>(), cluster});
      }
    };
    count_in(tally.overall);
    if (!editor.is_null()) count_in(tally.by_editor[plain_text(editor)]);
    if (!task.is_null()) count_in(tally.by_task[plain_text(task)]);
    if (has_failed && tally.first_failure.empty()) {
      tally.first_failure = fmt::format("{}: {}", plain_text(result.at("key")), plain_text(null.at("reason")));
    }
  }
}

Figures Tally::Group::figures(const Range& range) const {
  return {
      .estimate = estimate(scored, range), .scored = scored.size(), .not_applicable = not_applicable, .failed = failed};
}

Summary Tally::summarise() const {
  Summary summary{.pairs = pairs_, .flags = flags_};
  for (const ColumnTally& tally : columns_) {
    const Range& range = tally.column.range;
    MetricSummary metric{
        .column = tally.column, .overall = tally.overall.figures(range), .first_failure = tally.first_failure};
    for (const auto& [editor, group] : tally.by_editor) metric.by_editor[editor] = group.figures(range);
    for (const auto& [task, group] : tally.by_task) metric.by_task[task] = group.figures(range);
    summary.metrics.push_back(std::move(metric));
  }
  return summary;
}

}  // namespace editgauge
