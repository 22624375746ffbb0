#include "compare/account.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "api/names.hpp"
#include "compare/gate.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

// For each metric. They keep the account fit for a screen and for a pull request's comment.
constexpr std::size_t most_groups = 20;
constexpr std::size_t most_pairs = 5;
constexpr std::size_t longest_name = 60;
constexpr std::size_t longest_reason = 160;

std::string in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::vector<std::string> change_row(std::vector<std::string> row, const Change& change) {
  const bool has_pairs = change.difference.has_value();
  std::string caveat = has_pairs && change.difference->ci95 ? "" : " (too few references)";
  if (change.is_clear && change.verdict == Verdict::no_clear_change) caveat = " (under --min-effect)";
  row.insert(row.end(), {std::to_string(change.pairs), has_pairs ? format_score(change.mean_before) : "-",
                         has_pairs ? format_score(change.mean_after) : "-",
                         has_pairs ? format_change(change.difference->mean) : "-",
                         has_pairs && change.difference->ci95 ? format_change(*change.difference->ci95) : "-",
                         in_words(name_of(change.verdict)) + caveat});
  return row;
}

TitledTable change_table(std::string title, const std::string& second_column) {
  return {std::move(title),
          {{"metric", second_column, "pairs", "baseline", "new", "change", "95% interval", "verdict"}},
          "llrrrrrl"};
}

TitledTable metrics_table(const Comparison& comparison) {
  TitledTable table = change_table("Metrics", "better");
  for (const MetricComparison& metric : comparison.metrics) {
    const Direction direction = metric.column.direction;
    table.rows.push_back(
        change_row({metric.column.name, direction == Direction::none ? "-" : name_of(direction)}, metric.overall));
  }
  return table;
}

TitledTable groups_table(const Comparison& comparison, const std::string& kind,
                         std::map<std::string, Change> MetricComparison::* member) {
  TitledTable table = change_table("By " + kind, kind);
  for (const MetricComparison& metric : comparison.metrics) {
    std::vector<std::pair<std::string, Change>> groups((metric.*member).begin(), (metric.*member).end());
    if (groups.size() < 2) continue;
    std::ranges::stable_sort(groups, {}, [&](const auto& group) {
      return std::pair(group.second.verdict != Verdict::worse, metric.gain(group.second.difference->mean));
    });
    for (const auto& [name, change] : groups | std::views::take(most_groups))
      table.rows.push_back(change_row({metric.column.name, shortened(name, longest_name)}, change));
    if (groups.size() > most_groups)
      table.title = fmt::format("By {}: the worst {} for each metric", kind, most_groups);
  }
  return table;
}

std::string label_of(const Match& match, bool with_editor) {
  const StoredPair& pair = match.after != nullptr ? *match.after : *match.before;
  const std::string key = shortened(pair.key, longest_name);
  return with_editor && !pair.editor.empty() ? fmt::format("{} by {}", key, shortened(pair.editor, longest_name)) : key;
}

TitledTable falls_table(const Comparison& comparison, bool with_editors) {
  TitledTable table{"The pairs that fell most", {{"metric", "pair", "baseline", "new", "change"}}, "llrrr"};
  for (const MetricComparison& metric : comparison.metrics) {
    for (const Movement& fall : metric.falls | std::views::take(most_pairs)) {
      table.rows.push_back({metric.column.name, label_of(fall.match, with_editors), format_score(fall.before),
                            format_score(*fall.after), format_change(*fall.after - fall.before)});
    }
  }
  return table;
}

TitledTable losses_table(const Comparison& comparison, bool with_editors) {
  TitledTable table{"Lost pairs", {{"metric", "pair", "baseline", "now"}}, "llrl"};
  for (const MetricComparison& metric : comparison.metrics) {
    for (const Movement& lost : metric.lost | std::views::take(most_pairs)) {
      std::string now = in_words(why_lost(lost, metric));
      if (lost.match.after != nullptr)
        now += ": " + shortened(lost.match.after->null(metric.index)->reason, longest_reason);
      table.rows.push_back({metric.column.name, label_of(lost.match, with_editors), format_score(lost.before), now});
    }
    if (metric.lost.size() > most_pairs)
      table.rows.push_back({metric.column.name, fmt::format("and {} more", metric.lost.size() - most_pairs), "", ""});
  }
  return table;
}

std::string power_note(const MetricComparison& metric) {
  const Change& change = metric.overall;
  const std::string& name = metric.column.name;
  if (!change.difference) return fmt::format("{}: no pair has a score in both runs.", name);
  const std::string sample =
      fmt::format("{} of {}", counted(change.pairs, "pair"), counted(change.difference->clusters, "reference"));
  if (!change.detectable) return fmt::format("{}: with {}, no drop can be detected.", name, sample);
  const double drop = *change.detectable;
  return fmt::format("{}: {} could detect a drop of {}, four times in five.", name, sample,
                     drop >= 10 ? fmt::format("{:.0f}", drop) : fmt::format("{:.2g}", drop));
}

void add_metric_notes(const Comparison& comparison, const MetricComparison& metric, std::vector<std::string>& notes) {
  const std::string& name = metric.column.name;
  if (!metric.overall.is_clear && metric.overall.detectable != 0) notes.push_back(power_note(metric));
  if (metric.overall.is_clear && metric.overall.difference->ci95->lowest * metric.overall.difference->ci95->highest < 0)
    notes.push_back(name + ": its interval reaches past zero, but too many references moved the same way for chance.");
  const std::string before = devices_of(*comparison.baseline, name);
  if (const std::string after = devices_of(*comparison.run, name); before != after)
    notes.push_back(fmt::format("{} ran on {} and now on {}, which can move a score slightly.", name, before, after));
  const Direction earlier = comparison.baseline->columns[comparison.baseline->column(name).value()].direction;
  if (earlier != metric.column.direction) {
    notes.push_back(fmt::format("{}: its direction was {}. The verdict follows the new one, {}.", name,
                                name_of(earlier), name_of(metric.column.direction)));
  }
}

std::vector<std::string> notes_on(const Comparison& comparison) {
  std::vector<std::string> notes;
  for (const MetricComparison& metric : comparison.metrics) add_metric_notes(comparison, metric, notes);
  for (const FlagComparison& counts : comparison.flags) {
    if (counts.after > counts.before && !counts.has_risen) {
      notes.push_back(fmt::format("{} edits went from {} to {} of {}, which is no clear rise.", counts.flag,
                                  counts.before, counts.after, counts.pairs));
    }
  }
  if (const std::size_t moved = moved_objects(comparison.matches); moved > 0)
    notes.push_back(
        fmt::format("edited_coords differ in {}, which moves the scopes, and the metrics that follow objects.",
                    counted(moved, "pair")));
  for (const RulerChange& change : comparison.allowed_changes)
    notes.push_back(fmt::format("Allowed change of {}: {}.", change.field, change.description));
  if (const auto& names = comparison.entries_only_in_baseline; !names.empty())
    notes.push_back(fmt::format("Entries only in the baseline: {}.", fmt::join(names, ", ")));
  if (const auto& names = comparison.entries_only_in_run; !names.empty())
    notes.push_back(fmt::format("Entries only in the new run: {}.", fmt::join(names, ", ")));
  if (const std::size_t added = comparison.run->pairs.size() - comparison.pairs_in_both; added > 0)
    notes.push_back(fmt::format("Only in the new run, and so left out: {}.", counted(added, "pair")));
  if (comparison.pairs_in_both == 0)
    notes.emplace_back("Pairs are joined by key and editor, or by key alone if each run has one editor.");
  if (comparison.metrics.size() > 1) {
    notes.push_back(fmt::format("Verdicts allow for testing {} metrics, so they ask for more than each interval does.",
                                comparison.metrics.size()));
  }
  return notes;
}

std::string stale_note(const Comparison& comparison) {
  if (comparison.same_images == 0) return "";
  if (comparison.same_images == comparison.images_in_both)
    return "The new run's images are the baseline's own, byte for byte.";
  return fmt::format("{} of {} images {} the baseline's own, byte for byte.", comparison.same_images,
                     comparison.images_in_both, comparison.same_images == 1 ? "is" : "are");
}

}  // namespace

Account account_of(const Comparison& comparison) {
  const bool with_editors = comparison.baseline->editors().size() > 1 || comparison.run->editors().size() > 1;
  Account account{.stale = stale_note(comparison),
                  .headline = fmt::format("The gate {}: {} against {}, with {} in both.",
                                          comparison.passed()         ? "passed"
                                          : comparison.is_undecided() ? "could not tell"
                                                                      : "failed",
                                          comparison.run->folder.string(), comparison.baseline->folder.string(),
                                          counted(comparison.pairs_in_both, "pair")),
                  .tables = {metrics_table(comparison), groups_table(comparison, "task", &MetricComparison::by_task),
                             groups_table(comparison, "editor", &MetricComparison::by_editor),
                             falls_table(comparison, with_editors), losses_table(comparison, with_editors)},
                  .notes = notes_on(comparison)};
  std::erase_if(account.tables, [](const TitledTable& table) { return table.rows.size() < 2; });
  for (const GateCheck& check : comparison.checks) {
    if (!check.failure.empty()) account.failures.push_back(check.failure);
  }
  return account;
}

}  // namespace editgauge
