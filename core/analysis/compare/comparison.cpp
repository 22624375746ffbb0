#include "compare/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>

#include "compare/gate.hpp"
#include "statistics/significance.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

// With fewer than the first, even the spread is a guess. From the second on, no --min-effect means no margin.
constexpr std::size_t fewest_references = 10;
constexpr std::size_t enough_references = 30;
constexpr double default_margin = 0.05;  // of the baseline's mean

class Differences {
 public:
  void add(const StoredPair& pair, double before, double after) {
    differences_.push_back({after - before, cluster_of(pair.ref.sha256)});
    extremes_ = {std::min(extremes_.lowest, after - before), std::max(extremes_.highest, after - before)};
    sum_before_ += before;
    sum_after_ += after;
  }

  /// Without its verdict, and with its p-value as if it were the only test.
  [[nodiscard]] Change change(const Range& scores = {}) const {
    const auto count = static_cast<double>(std::max<std::size_t>(differences_.size(), 1));
    const std::optional<Estimate> difference =
        estimate(differences_, {scores.lowest - scores.highest, scores.highest - scores.lowest});
    return {.pairs = differences_.size(),
            .extremes = extremes_,
            .mean_before = sum_before_ / count,
            .mean_after = sum_after_ / count,
            .difference = difference,
            .p_value = difference ? p_value(differences_, *difference) : 1};
  }

 private:
  std::vector<Observation> differences_;
  Range extremes_{HUGE_VAL, -HUGE_VAL};
  double sum_before_ = 0;
  double sum_after_ = 0;
};

void measure(MetricComparison& metric, std::size_t index_in_baseline, std::span<const Match> matches) {
  Differences overall;
  std::map<std::string_view, Differences> by_task;
  std::map<std::string_view, Differences> by_editor;
  for (const Match& match : matches) {
    const double* before = match.before->value(index_in_baseline);
    if (before == nullptr) continue;
    const double* after = match.after != nullptr ? match.after->value(metric.index) : nullptr;
    if (after == nullptr) {
      metric.lost.push_back({match, *before});
      continue;
    }
    const StoredPair& pair = *match.after;
    overall.add(pair, *before, *after);
    if (!pair.text.task.empty()) by_task[pair.text.task].add(pair, *before, *after);
    if (!pair.editor.empty()) by_editor[pair.editor].add(pair, *before, *after);
    if (metric.column.direction != Direction::none && metric.gain(*after - *before) < 0)
      metric.falls.push_back({match, *before, *after});
  }
  metric.overall = overall.change(metric.column.range);
  for (const auto& [task, differences] : by_task) metric.by_task.emplace(task, differences.change(metric.column.range));
  for (const auto& [editor, differences] : by_editor)
    metric.by_editor.emplace(editor, differences.change(metric.column.range));
  std::ranges::stable_sort(metric.falls, {},
                           [&](const Movement& fall) { return metric.gain(*fall.after - fall.before); });
}

/// Changes that are tested together, each with its metric.
using Family = std::vector<std::pair<const MetricComparison*, Change*>>;

/// How far the baseline's mean could move for the worse.
double room_to_fall(const Column& column, double mean) {
  const double down = mean - column.range.lowest;
  const double up = column.range.highest - mean;
  return column.direction == Direction::none ? std::max(down, up) : column.direction == Direction::higher ? down : up;
}

void give_verdicts(Family family, double level) {
  std::erase_if(family,
                [](const auto& member) { return !member.second->difference || !member.second->difference->ci95; });
  std::vector<double> p_values;
  for (const auto& [metric, change] : family) p_values.push_back(change->p_value);
  p_values = adjust_for_several(p_values);

  for (std::size_t i = 0; i < family.size(); ++i) {
    const auto& [metric, change] = family[i];
    change->p_value = p_values[i];
    change->detectable = detectable_effect(*change->difference, level / static_cast<double>(family.size()));
    if (change->detectable > std::max(room_to_fall(metric->column, change->mean_before), 0.0))
      change->detectable.reset();
    change->is_clear = change->p_value < level;
    const double gain = metric->gain(change->difference->mean);
    if (!change->is_clear || std::abs(gain) < metric->min_effect) continue;
    const Verdict directed = gain > 0 ? Verdict::better : Verdict::worse;
    change->verdict = metric->column.direction == Direction::none ? Verdict::changed : directed;
  }
}

void give_verdicts(std::vector<MetricComparison>& metrics) {
  Family overall;
  Family tasks;
  Family editors;
  for (MetricComparison& metric : metrics) {
    overall.emplace_back(&metric, &metric.overall);
    for (auto& [task, change] : metric.by_task) tasks.emplace_back(&metric, &change);
    for (auto& [editor, change] : metric.by_editor) editors.emplace_back(&metric, &change);
  }
  give_verdicts(overall, metric_level);
  give_verdicts(tasks, secondary_level);
  give_verdicts(editors, secondary_level);
}

FlagComparison compare_flag(const std::string& flag, std::span<const Match> matches) {
  FlagComparison counts{.flag = flag};
  Differences differences;
  for (const auto& [before, after] : matches) {
    if (after == nullptr || !before->was_decoded || !after->was_decoded) continue;
    ++counts.pairs;
    counts.before += before->has_flag(flag) ? 1U : 0U;
    counts.after += after->has_flag(flag) ? 1U : 0U;
    differences.add(*after, before->has_flag(flag) ? 1 : 0, after->has_flag(flag) ? 1 : 0);
  }
  if (counts.after <= counts.before) return counts;
  // With few references no test can be sure, and a model that has stopped editing must fail all the same.
  const std::size_t rise = counts.after - counts.before;
  const bool is_gross = 4 * rise >= counts.pairs && rise >= std::min<std::size_t>(counts.pairs, 3);
  counts.has_risen = is_gross || differences.change().p_value < secondary_level;
  return counts;
}

void count_pairs(Comparison& comparison) {
  for (const auto& [before, after] : comparison.matches) {
    if (after == nullptr) continue;
    ++comparison.pairs_in_both;
    if (before->edited.sha256.empty() || after->edited.sha256.empty()) continue;
    ++comparison.images_in_both;
    if (before->edited.sha256 == after->edited.sha256) ++comparison.same_images;
  }
}

std::vector<std::string> entries_lacking_in(const StoredRun& other, const StoredRun& run) {
  std::vector<std::string> names;
  for (const Column& column : run.columns) {
    if (!other.column(column.name)) names.push_back(column.name);
  }
  return names;
}

std::vector<MetricComparison> shared_metrics(const Comparison& comparison, const CompareSettings& settings) {
  std::vector<MetricComparison> metrics;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < comparison.run->columns.size(); ++index) {
    const Column& column = comparison.run->columns[index];
    if (!comparison.baseline->column(column.name)) continue;
    const auto effect = settings.min_effects.find(settings.min_effects.contains(column.name) ? column.name : "");
    metrics.push_back(
        {.column = column, .index = index, .min_effect = effect != settings.min_effects.end() ? effect->second : 0});
    names.push_back(column.name);
  }
  if (metrics.empty()) {
    throw Error("{} has the entries {}, and {} has {}; score both with one config",
                comparison.baseline->folder.string(), fmt::join(comparison.entries_only_in_baseline, ", "),
                comparison.run->folder.string(), fmt::join(comparison.entries_only_in_run, ", "));
  }
  for (const auto& [name, effect] : settings.min_effects) {
    if (!name.empty() && std::ranges::count(names, name) == 0)
      throw Error("--min-effect {}={}: the runs share no such entry. {}", name, effect, suggest(name, names));
  }
  return metrics;
}

}  // namespace

double MetricComparison::margin() const {
  return min_effect > 0 ? min_effect : default_margin * std::abs(overall.mean_before);
}

bool MetricComparison::is_too_small_to_tell() const {
  if (overall.is_clear) return false;
  if (!overall.difference || !overall.difference->ci95) return true;
  if (overall.extremes.lowest == 0 && overall.extremes.highest == 0) return false;
  const std::size_t references = overall.difference->clusters;
  if (min_effect == 0 && (references < fewest_references || references >= enough_references))
    return references < fewest_references;
  const auto [lowest, highest] = *overall.difference->ci95;
  return overall.detectable.value_or(HUGE_VAL) > margin() && std::min(gain(lowest), gain(highest)) < -margin();
}

std::vector<std::string> MetricComparison::suspect_tasks() const {
  std::vector<std::string> tasks;
  for (const auto& [task, change] : by_task) {
    if (change.is_clear || change.difference->clusters < 2 || overall.pairs < change.pairs + enough_references)
      continue;
    const double least_fall = -std::max(gain(change.extremes.lowest), gain(change.extremes.highest));
    if (least_fall <= margin()) continue;
    const bool others_fell = falls.size() > change.pairs;
    if (!others_fell || least_fall > -3 * gain(*falls[change.pairs].after - falls[change.pairs].before))
      tasks.push_back(task);
  }
  return tasks;
}

bool Comparison::is_undecided() const {
  return !passed() && std::ranges::all_of(
                          checks, [](const GateCheck& check) { return check.failure.empty() || check.is_undecided; });
}

bool Comparison::passed() const { return std::ranges::all_of(checks, &std::string::empty, &GateCheck::failure); }

Comparison compare(const StoredRun& baseline, const StoredRun& run, const CompareSettings& settings) {
  Comparison comparison{.baseline = &baseline,
                        .run = &run,
                        .matches = join(baseline, run),
                        .entries_only_in_baseline = entries_lacking_in(run, baseline),
                        .entries_only_in_run = entries_lacking_in(baseline, run)};
  comparison.metrics = shared_metrics(comparison, settings);
  comparison.allowed_changes = require_same_ruler(baseline, run, comparison.matches, settings.allowed_changes);
  count_pairs(comparison);

  for (MetricComparison& metric : comparison.metrics)
    measure(metric, baseline.column(metric.column.name).value(), comparison.matches);
  const auto is_empty = [](const MetricComparison& metric) { return metric.overall.pairs + metric.lost.size() == 0; };
  if (std::ranges::all_of(comparison.metrics, is_empty))
    throw Error("{}: it scored no pair, so nothing can be compared; choose another baseline", baseline.folder.string());
  give_verdicts(comparison.metrics);

  for (const char* flag : {"identical", "unchanged", "blank"})
    comparison.flags.push_back(compare_flag(flag, comparison.matches));
  comparison.checks = gate_checks(comparison, settings);
  return comparison;
}

}  // namespace editgauge
