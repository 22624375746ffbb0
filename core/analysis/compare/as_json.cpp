#include <ranges>

#include "api/names.hpp"
#include "compare/account.hpp"
#include "compare/formats.hpp"
#include "compare/gate.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_listed = 100;

Json change_json(const Change& change, const MetricComparison& metric) {
  const Estimate difference = change.difference.value_or(Estimate());
  const auto if_any = [&](double value) { return change.difference ? Json(value) : Json(); };
  const bool has_direction = metric.column.direction != Direction::none;
  Json record{{"verdict", name_of(change.verdict)},
              {"pairs", change.pairs},
              {"references", difference.clusters},
              {"baseline", if_any(change.mean_before)},
              {"new", if_any(change.mean_after)},
              {"difference", if_any(difference.mean)},
              {"ci95", nullptr},
              {"improvement", has_direction ? if_any(metric.gain(difference.mean)) : Json()},
              {"improvement_ci95", nullptr},
              {"p_value", difference.ci95 ? Json(change.p_value) : Json()},
              {"detectable_drop", change.detectable ? Json(*change.detectable) : Json()}};
  if (const auto& interval = difference.ci95) {
    record["ci95"] = {interval->lowest, interval->highest};
    if (has_direction)
      record["improvement_ci95"] = std::minmax({metric.gain(interval->lowest), metric.gain(interval->highest)});
  }
  return record;
}

Json groups_json(const std::map<std::string, Change>& groups, const MetricComparison& metric) {
  // Json would search its keys for each new one, and tasks may be as many as pairs.
  std::vector<std::pair<std::string, Json>> members;
  for (const auto& [name, change] : groups) members.emplace_back(name, change_json(change, metric));
  return Json::object_t(members.begin(), members.end());
}

Json movements_json(const std::vector<Movement>& movements, const MetricComparison& metric) {
  Json list = Json::array();
  for (const Movement& movement : movements | std::views::take(most_listed)) {
    const StoredPair* after = movement.match.after;
    const StoredPair& pair = after != nullptr ? *after : *movement.match.before;
    Json record{{"key", pair.key},
                {"editor", pair.editor.empty() ? Json() : Json(pair.editor)},
                {"baseline", movement.before},
                {"new", movement.after ? Json(*movement.after) : Json()}};
    if (!movement.after) record["kind"] = why_lost(movement, metric);
    if (!movement.after && after != nullptr) record["reason"] = after->null(metric.index)->reason;
    list.push_back(std::move(record));
  }
  return list;
}

Json metric_json(const MetricComparison& metric) {
  Json lost{{"count", metric.lost.size()}, {"missing", 0}, {"failed", 0}, {"not_applicable", 0}};
  lost.update(losses_by_cause(metric));
  lost["pairs"] = movements_json(metric.lost, metric);

  Json record = change_json(metric.overall, metric);
  record["direction"] = name_of(metric.column.direction);
  record["min_effect"] = metric.min_effect;
  record["too_small_to_tell"] = metric.is_too_small_to_tell();
  record["lost"] = std::move(lost);
  record["by_task"] = groups_json(metric.by_task, metric);
  record["by_editor"] = groups_json(metric.by_editor, metric);
  record["fell_most"] = movements_json(metric.falls, metric);
  return record;
}

}  // namespace

Json to_json(const Comparison& comparison) {
  const Account account = account_of(comparison);
  Json record{{"format_version", comparison_format_version},
              {"passed", comparison.passed()},
              {"undecided", comparison.is_undecided()},
              {"failures", account.failures},
              {"baseline", comparison.baseline->folder.string()},
              {"new", comparison.run->folder.string()},
              {"pairs",
               {{"in_both", comparison.pairs_in_both},
                {"only_in_baseline", comparison.baseline->pairs.size() - comparison.pairs_in_both},
                {"only_in_new", comparison.run->pairs.size() - comparison.pairs_in_both},
                {"same_image", comparison.same_images}}},
              {"entries_only_in_baseline", comparison.entries_only_in_baseline},
              {"entries_only_in_new", comparison.entries_only_in_run},
              {"allowed_changes", Json::array()},
              {"metrics", Json::object()},
              {"flags", Json::object()},
              {"notes", account.notes}};
  for (const RulerChange& change : comparison.allowed_changes)
    record["allowed_changes"].push_back({{"field", change.field}, {"description", change.description}});
  for (const MetricComparison& metric : comparison.metrics) record["metrics"][metric.column.name] = metric_json(metric);
  for (const FlagComparison& counts : comparison.flags) {
    record["flags"][counts.flag] = {
        {"pairs", counts.pairs}, {"baseline", counts.before}, {"new", counts.after}, {"rose", counts.has_risen}};
  }
  return record;
}

}  // namespace editgauge
