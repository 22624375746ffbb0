#include "report/figures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "api/names.hpp"
#include "compare/ruler.hpp"
#include "ranking/ranking.hpp"
#include "results/summary.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_rows = 40;
constexpr std::size_t most_series = 6;
constexpr std::size_t most_reasons = 12;
constexpr std::size_t longest_label = 200;

Json ranking_json(const std::vector<Ranked>& ranked) {
  Json rows = Json::array();
  for (const auto& [name, found, pairs] : ranked | std::views::take(most_rows)) {
    rows.push_back({{"name", shortened(name, longest_label)},
                    {"mean", found.mean},
                    {"ci95", found.ci95 ? Json{found.ci95->lowest, found.ci95->highest} : Json()},
                    {"pairs", pairs}});
  }
  return {{"rows", rows}, {"of", ranked.size()}};
}

std::vector<double> values_of(const StoredRun* run, const Column& column) {
  std::vector<double> values;
  const auto index = run != nullptr ? run->column(column.name) : std::nullopt;
  if (!index) return values;
  for (const StoredPair& pair : run->pairs) {
    if (const double* value = pair.value(*index)) values.push_back(*value);
  }
  return values;
}

/// A reason is "PLACE: CAUSE", with any number of either. A place is a file, which may have a line number.
std::string without_places(const std::string& reason) {
  const auto is_place = [](std::string_view part) {
    const std::size_t dot = part.rfind('.');
    return dot != std::string_view::npos && part.find(' ', dot) == std::string_view::npos;
  };
  std::string_view rest = reason;
  for (std::size_t end = rest.find(": "); end != std::string_view::npos && is_place(rest.substr(0, end));
       end = rest.find(": "))
    rest.remove_prefix(end + 2);
  return std::string(rest);
}

Json point_of(const Json& figures) {
  if (figures.is_null() || figures.at("mean").is_null()) return {};
  return {{"mean", figures.at("mean")}, {"pairs", figures.at("scored")}};
}

/// Against the nearest earlier run that has the entry.
std::string ruler_change(std::span<const StoredRun> runs, std::size_t index, const std::string& entry) {
  const StoredRun& run = runs[index];
  for (const StoredRun& earlier : runs.first(index) | std::views::reverse) {
    if (!earlier.column(entry) || !run.column(entry)) continue;
    std::vector<RulerChange> changes = entry_changes(earlier, run, entry);
    std::ranges::move(input_changes(earlier, run, join(earlier, run)), std::back_inserter(changes));
    return fmt::format("{}", fmt::join(changes | std::views::transform(&RulerChange::field), ", "));
  }
  return "";
}

}  // namespace

Json leaderboard(const Roster& roster, const Column& column) {
  const Standings standings(roster, column);
  if (standings.ranked.size() + standings.unscored.size() < 2) return {};
  Json board = ranking_json(standings.ranked);
  board["shared"] = standings.shared_keys;
  board["keys"] = standings.keys;
  board["unscored"] = Json::array();
  for (const std::string_view editor : standings.unscored | std::views::take(most_rows))
    board["unscored"].push_back(shortened(editor, longest_label));
  return board;
}

Json task_means(const StoredRun& run, const Column& column) {
  const std::size_t index = run.column(column.name).value();
  Groups groups;
  for (const StoredPair& pair : run.pairs) {
    const double* value = pair.value(index);
    if (value != nullptr && !pair.text.task.empty())
      groups[pair.text.task].push_back({*value, cluster_of(pair.ref.sha256)});
  }
  std::vector<Ranked> worst_first = rank(groups, column);
  std::ranges::reverse(worst_first);
  return groups.size() < 2 ? Json() : ranking_json(worst_first);
}

Json histogram(const StoredRun& run, const StoredRun* baseline, const Column& column) {
  const std::vector<double> values = values_of(&run, column);
  const std::vector<double> earlier = values_of(baseline, column);
  if (values.empty()) return {};
  double lowest = std::ranges::min(values);
  double highest = std::ranges::max(values);
  for (const double value : earlier) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  const double bins = lowest == highest ? 1 : std::clamp(std::round(2 * std::sqrt(values.size())), 12.0, 40.0);
  const auto counts_of = [&](const std::vector<double>& scores) {
    std::vector<std::size_t> counts(static_cast<std::size_t>(bins));
    for (const double score : scores) {
      const double place = (score - lowest) / (highest - lowest) * bins;
      ++counts[place < bins ? static_cast<std::size_t>(place) : counts.size() - 1];  // Also for 0 / 0.
    }
    return counts;
  };
  return {{"range", {lowest, highest}},
          {"counts", counts_of(values)},
          {"baseline", earlier.empty() ? Json() : Json(counts_of(earlier))}};
}

Json null_reasons(const Roster& roster, const Column& column) {
  struct Group {
    const Listing* first = nullptr;
    std::size_t count = 0;
  };
  std::map<std::pair<NullKind, std::string>, Group> by_reason;
  for (const Listing& listing : roster.listings) {
    const Null* null = listing.null(column);
    if (null == nullptr) continue;
    std::string pattern = without_places(null->reason);
    std::erase_if(pattern, [](unsigned char letter) { return std::isdigit(letter) != 0; });
    ++by_reason.try_emplace({null->kind, pattern}, Group{&listing}).first->second.count;
  }
  std::vector<Group> groups;
  std::ranges::copy(by_reason | std::views::values, std::back_inserter(groups));
  std::ranges::stable_sort(groups, std::greater(), &Group::count);

  Json rows = Json::array();
  std::size_t others = 0;
  for (const auto& [first, count] : groups) {
    if (rows.size() == most_reasons) {
      others += count;
      continue;
    }
    rows.push_back({{"kind", name_of(first->null(column)->kind)},
                    {"reason", shortened(without_places(first->null(column)->reason), longest_label)},
                    {"count", count},
                    {"example", shortened(first->pair().key, longest_label)}});
  }
  return {{"rows", rows}, {"others", others}};
}

Json editors_with_nulls(const Roster& roster, const Column& column) {
  std::map<std::string_view, Figures> editors;
  for (const Listing& listing : roster.listings) {
    Figures& counts = editors[listing.pair().editor];
    const Null* null = listing.null(column);
    std::size_t& nulls = null != nullptr && null->kind == NullKind::failed ? counts.failed : counts.not_applicable;
    ++(null != nullptr ? nulls : counts.scored);
  }
  Json rows = Json::array();
  for (const auto& [name, counts] : editors) {
    if (editors.size() < 2 || counts.coverage() == 1 || rows.size() == most_rows) continue;
    rows.push_back({{"name", shortened(name, longest_label)},
                    {"coverage", counts.coverage()},
                    {"scored", counts.scored},
                    {"not_applicable", counts.not_applicable},
                    {"failed", counts.failed}});
  }
  return rows;
}

Json trend(std::span<const StoredRun> runs, const Column& column) {
  if (runs.size() < 2) return {};
  const std::set<std::string_view> editors = runs.back().editors();
  const bool has_several = std::ranges::any_of(runs, [](const StoredRun& run) { return run.editors().size() > 1; });
  const bool by_editor = has_several && editors.size() <= most_series && !editors.contains("");
  Json series = Json::array();
  for (const std::string_view editor : by_editor ? editors : std::set<std::string_view>{""}) {
    Json::json_pointer place = Json::json_pointer("/metrics") / column.name;
    if (by_editor) place = place / "by_editor" / std::string(editor);
    Json points = Json::array();
    for (const StoredRun& run : runs) points.push_back(point_of(run.summary.value(place, Json())));
    series.push_back({{"name", shortened(editor, longest_label)}, {"points", points}});
  }
  Json breaks = Json::array();
  for (std::size_t index = 0; index < runs.size(); ++index) breaks.push_back(ruler_change(runs, index, column.name));
  return {{"series", series}, {"breaks", breaks}};
}

}  // namespace editgauge
