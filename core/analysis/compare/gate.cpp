#include "compare/gate.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "api/names.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t longest_group = 60;

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

std::string fall(const std::string& subject, const Change& change) {
  const Estimate& difference = change.difference.value();
  return fmt::format("{}: it went from {} to {}, by {} (95% interval {})", subject, format_score(change.mean_before),
                     format_score(change.mean_after), format_change(difference.mean),
                     format_change(difference.ci95.value()));
}

std::string regression(const MetricComparison& metric) {
  return metric.overall.verdict == Verdict::worse ? fall(metric.column.name + " is worse", metric.overall) : "";
}

/// Of the group that fell most. A metric that is worse on the whole has failed already.
std::string regression_in(const MetricComparison& metric, std::string_view kind,
                          const std::map<std::string, Change>& groups) {
  std::vector<const std::pair<const std::string, Change>*> worse;
  for (const auto& group : groups) {
    if (group.second.verdict == Verdict::worse) worse.push_back(&group);
  }
  if (worse.empty() || metric.overall.verdict == Verdict::worse) return "";
  const auto& [name, change] =
      *std::ranges::min(worse, {}, [&](const auto* group) { return metric.gain(group->second.difference->mean); });
  return fall(fmt::format("{} is worse for the {} {}", metric.column.name, kind, shortened(name, longest_group)),
              change) +
         (worse.size() > 1 ? fmt::format(", and for {} more", worse.size() - 1) : "");
}

std::string doubt(const MetricComparison& metric) {
  const std::string& name = metric.column.name;
  const Change& change = metric.overall;
  if (metric.column.direction == Direction::none) return "";
  if (!change.difference)
    return metric.lost.empty() ? fmt::format(
                                     "{} has too few pairs to tell: none has a score in both runs; give the pairs what "
                                     "it needs, or leave the entry out",
                                     name)
                               : "";
  if (metric.is_too_small_to_tell()) {
    const std::size_t references = change.difference->clusters;
    return fmt::format(
        "{} has too few pairs to tell: {} of {} cannot rule out a drop{}; score more references{}", name,
        counted(change.pairs, "pair"), counted(references, "reference"),
        metric.min_effect > 0 ? fmt::format(" of {}", metric.min_effect) : "",
        references > 1 ? fmt::format(", or give --min-effect {}=X with the largest drop that you would accept", name)
                       : "");
  }
  const std::vector<std::string> tasks = metric.suspect_tasks();
  if (tasks.empty() || change.verdict == Verdict::worse) return "";
  const Change& suspect = metric.by_task.at(tasks.front());
  return fmt::format(
      "{} went from {} to {} for the task {}, whose {} fell far more than any other but are too few to tell; score "
      "more of that task",
      name, format_score(suspect.mean_before), format_score(suspect.mean_after),
      shortened(tasks.front(), longest_group), counted(suspect.pairs, "pair"));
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

std::string rise(const Comparison& comparison, const FlagComparison& counts) {
  if (!counts.has_risen) return "";
  const auto rule_of = [](const StoredRun* run) {
    return run->summary.at("fingerprint").front().value("flags_version", 1);
  };
  if (counts.flag == "unchanged" && rule_of(comparison.baseline) != rule_of(comparison.run)) {
    return fmt::format(
        "unchanged edits rose from {} to {} of {}, but the runs were measured differently: the rule for that flag has "
        "changed. Score the baseline again",
        counts.before, counts.after, counts.pairs);
  }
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
    checks.push_back({fmt::format("{} edits have not risen", counts.flag), rise(comparison, counts)});
  for (const MetricComparison& metric : comparison.metrics) {
    checks.push_back({metric.column.name + " is no worse", regression(metric)});
    for (const auto& [kind, groups] : {std::pair("task", &metric.by_task), {"editor", &metric.by_editor}}) {
      if (groups->size() > 1 || !regression_in(metric, kind, *groups).empty())
        checks.push_back(
            {fmt::format("{} is no worse for any {}", metric.column.name, kind), regression_in(metric, kind, *groups)});
    }
    checks.push_back({metric.column.name + " has enough pairs to tell", doubt(metric), true});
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
