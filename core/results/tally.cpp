#include "results/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace editgauge {
namespace {

using Groups = std::map<std::string, std::vector<std::size_t>>;

Groups group_by(const std::vector<Pair>& pairs, std::optional<std::string> Pair::* field) {
  Groups groups;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (const auto& name = pairs[index].*field) groups[*name].push_back(index);
  }
  return groups;
}

}  // namespace

Tally::Tally(const Dataset& dataset, std::span<const Column> columns)
    : dataset_(dataset), references_(dataset.pairs.size()) {
  const std::size_t count = dataset.pairs.size();
  for (const Column& column : columns) {
    columns_.push_back({.column = column, .cells = std::vector<Cell>(count), .first_failed_index = count});
  }
}

void Tally::add(const PairResult& result) {
  if (!result.ref.sha256.empty()) references_[result.index] = std::stoull(result.ref.sha256.substr(0, 16), nullptr, 16);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    ColumnTally& tally = columns_[i];
    const Null* null = result.scores[i].null();
    tally.cells[result.index] = null != nullptr ? Cell{0, null->kind} : Cell{*result.scores[i].value(), std::nullopt};
    if (null != nullptr && null->kind == NullKind::failed && result.index < tally.first_failed_index) {
      tally.first_failed_index = result.index;
      tally.first_failure = fmt::format("{}: {}", result.pair->key, null->reason);
    }
  }
}

Figures Tally::figures_of(const ColumnTally& tally, std::span<const std::size_t> indices) const {
  Figures figures;
  std::vector<Observation> observations;
  for (const std::size_t index : indices) {
    const Cell& cell = tally.cells[index];
    // Edits of one reference are alike, so they count as one cluster.
    if (!cell.null) observations.push_back({cell.value, references_[index]});
    if (cell.null == NullKind::not_applicable) ++figures.not_applicable;
    if (cell.null == NullKind::failed) ++figures.failed;
  }
  figures.scored = observations.size();
  figures.estimate = estimate(observations);
  if (figures.estimate && figures.estimate->ci95) {
    Range& interval = *figures.estimate->ci95;
    interval.lowest = std::max(interval.lowest, std::min(tally.column.range.lowest, figures.estimate->mean));
    interval.highest = std::min(interval.highest, std::max(tally.column.range.highest, figures.estimate->mean));
  }
  return figures;
}

std::vector<MetricSummary> Tally::summarise() const {
  std::vector<std::size_t> all(dataset_.pairs.size());
  std::iota(all.begin(), all.end(), 0);
  const Groups editors = group_by(dataset_.pairs, &Pair::editor);
  const Groups tasks = group_by(dataset_.pairs, &Pair::task);

  std::vector<MetricSummary> metrics;
  for (const ColumnTally& tally : columns_) {
    MetricSummary metric{
        .column = tally.column, .overall = figures_of(tally, all), .first_failure = tally.first_failure};
    for (const auto& [editor, indices] : editors) metric.by_editor[editor] = figures_of(tally, indices);
    for (const auto& [task, indices] : tasks) metric.by_task[task] = figures_of(tally, indices);
    metrics.push_back(std::move(metric));
  }
  return metrics;
}

}  // namespace editgauge
