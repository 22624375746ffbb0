#include "compare/gate.hpp"

#include <fmt/ranges.h>

#include "results/table.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

std::string fall(const std::string& subject, const Change& change) {
  const Estimate& difference = change.difference.value();
  return fmt::format("{}: it went from {} to {}, by {} (95% interval {})", subject, format_score(change.mean_before),
                     format_score(change.mean_after), format_change(difference.mean),
                     format_change(difference.ci95.value()));
}

std::string regression(const MetricComparison& metric) {
  if (metric.overall.verdict == Verdict::worse) return fall(metric.column.name + " is worse", metric.overall);
  for (const auto& [editor, change] : metric.by_editor) {
    if (change.verdict == Verdict::worse && change.p_value < secondary_level)
      return fall(fmt::format("{} is worse for the editor {}", metric.column.name, editor), change);
  }
  return "";
}

std::string loss(const MetricComparison& metric, double max_lost) {
  const std::size_t scored = metric.lost.size() + metric.overall.pairs;
  // However much may be lost, a gate that compared nothing must not pass.
  if (metric.lost.empty() || (share(metric.lost.size(), scored) <= max_lost && metric.overall.pairs > 0)) return "";
  std::vector<std::string> causes;
  for (const auto& [cause, count] : losses_by_cause(metric)) causes.push_back(fmt::format("{} {}", count, cause));
  return fmt::format("{} lost {} of the {} that the baseline scored ({}), and --max-lost is {}", metric.column.name,
                     metric.lost.size(), counted(scored, "pair"), fmt::join(causes, ", "), max_lost);
}

std::string rise(const FlagComparison& counts) {
  if (!counts.has_risen) return "";
  return fmt::format("{} edits rose from {} to {} of {}{}", counts.flag, counts.before, counts.after, counts.pairs,
                     counts.flag == "blank" ? "" : "; not editing wins every preservation metric");
}

std::string staleness(const Comparison& comparison, double min_new) {
  const std::size_t fresh = comparison.images_in_both - comparison.same_images;
  if (comparison.same_images == 0 || (fresh > 0 && share(fresh, comparison.images_in_both) >= min_new)) return "";
  return fresh == 0 ? "no image is new; check that the model wrote its results where --edited looks"
                    : fmt::format("only {} of {} images are new, and --min-new is {}", fresh, comparison.images_in_both,
                                  min_new);
}

}  // namespace

std::vector<GateCheck> gate_checks(const Comparison& comparison, const CompareSettings& settings) {
  std::vector<GateCheck> checks;
  if (settings.min_new) checks.push_back({"the images are new", staleness(comparison, *settings.min_new)});
  for (const FlagComparison& counts : comparison.flags)
    checks.push_back({fmt::format("{} edits have not risen", counts.flag), rise(counts)});
  for (const MetricComparison& metric : comparison.metrics) {
    checks.push_back({metric.column.name + " is no worse", regression(metric), metric.overall.detectable.has_value()});
    checks.push_back({metric.column.name + " keeps its pairs", loss(metric, settings.max_lost)});
  }
  return checks;
}

std::string why_lost(const Movement& lost, const MetricComparison& metric) {
  return lost.match.after == nullptr ? "missing" : name_of(lost.match.after->null(metric.index)->kind);
}

std::map<std::string, std::size_t> losses_by_cause(const MetricComparison& metric) {
  std::map<std::string, std::size_t> counts;
  for (const Movement& lost : metric.lost) ++counts[why_lost(lost, metric)];
  return counts;
}

}  // namespace editgauge
