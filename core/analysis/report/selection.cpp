#include "report/selection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace editgauge {
namespace {

/// Places in the roster.
using Queue = std::vector<std::size_t>;

/// Nulls come last.
Queue worst_first(const Roster& roster, const Column& column, Direction better) {
  std::vector<double> merits;
  for (const Listing& listing : roster.listings) {
    const double* value = listing.value(column);
    const double sign = better == Direction::lower ? -1 : 1;
    merits.push_back(value != nullptr ? sign * *value : HUGE_VAL);
  }
  Queue queue(merits.size());
  std::iota(queue.begin(), queue.end(), 0);
  std::ranges::stable_sort(queue, {}, [&](std::size_t place) { return merits[place]; });
  return queue;
}

/// The first of each group, then the second of each, and so on.
template <class GroupsOf>
Queue group_by_group(const Roster& roster, const Queue& order, GroupsOf groups_of) {
  std::map<std::string_view, std::size_t> seen;
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (const std::size_t place : order) {
    for (const std::string& group : groups_of(roster.listings[place].pair())) ranked.emplace_back(seen[group]++, place);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<std::size_t, std::size_t>::first);
  Queue queue;
  for (const auto& [rank, place] : ranked) queue.push_back(place);
  return queue;
}

std::vector<Queue> queues_of(const Roster& roster, const Comparison* comparison) {
  std::vector<Queue> queues;
  // The roster starts with the run that was compared, so a pair's index in that is its place.
  for (const MetricComparison& metric :
       comparison != nullptr ? std::span(comparison->metrics) : std::span<const MetricComparison>()) {
    Queue& falls = queues.emplace_back();
    for (const Movement& fall : metric.falls)
      falls.push_back(static_cast<std::size_t>(fall.match.after - comparison->run->pairs.data()));
  }
  for (const Column& column : roster.columns) {
    // Where neither way is better, both ends are worth a look.
    if (column.direction != Direction::lower) queues.push_back(worst_first(roster, column, Direction::higher));
    if (column.direction != Direction::higher) queues.push_back(worst_first(roster, column, Direction::lower));
  }

  const Queue order = worst_first(roster, roster.columns.front(), roster.columns.front().direction);
  const auto has_failed = [&](std::size_t place) {
    return std::ranges::any_of(roster.columns, [&](const Column& column) {
      const Null* null = roster.listings[place].null(column);
      return null != nullptr && null->kind == NullKind::failed;
    });
  };
  std::ranges::copy_if(order, std::back_inserter(queues.emplace_back()), has_failed);
  queues.push_back(group_by_group(roster, order, [](const StoredPair& pair) { return std::span(&pair.editor, 1); }));
  queues.push_back(group_by_group(roster, order, [](const StoredPair& pair) { return std::span(&pair.text.task, 1); }));
  queues.push_back(group_by_group(roster, order, [](const StoredPair& pair) { return std::span(pair.flags); }));
  return queues;
}

}  // namespace

std::vector<Listing> most_worth_a_look(const Roster& roster, const Comparison* comparison, std::size_t count) {
  const std::vector<Queue> queues = queues_of(roster, comparison);
  std::vector<bool> is_taken(roster.listings.size());
  std::vector<Listing> chosen;
  for (std::size_t turn = 0; turn < roster.listings.size() && chosen.size() < count; ++turn) {
    for (const Queue& queue : queues) {
      if (turn >= queue.size() || is_taken[queue[turn]] || chosen.size() == count) continue;
      is_taken[queue[turn]] = true;
      chosen.push_back(roster.listings[queue[turn]]);
    }
  }
  return chosen;
}

}  // namespace editgauge
