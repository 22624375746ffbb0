#include "ranking/ranking.hpp"

#include <algorithm>
#include <ranges>

namespace editgauge {

std::vector<Ranked> rank(const Groups& groups, const Column& column) {
  std::vector<Ranked> ranked;
  for (const auto& [name, scores] : groups)
    ranked.push_back({name, estimate(scores, column.range).value(), scores.size()});
  const double sign = column.direction == Direction::lower ? 1 : -1;
  std::ranges::stable_sort(ranked, {}, [&](const Ranked& one) { return sign * one.estimate.mean; });
  return ranked;
}

Standings::Standings(const Roster& roster, const Column& column) {
  Groups scores;
  std::map<std::string_view, std::size_t> editors_by_key;
  for (const Listing& listing : roster.listings) {
    if (listing.value(column) == nullptr) continue;
    scores.try_emplace(listing.pair().editor);
    ++editors_by_key[listing.pair().key];
  }
  // An editor that has no score at all would leave the others nothing to be ranked on.
  keys = editors_by_key.size();
  shared_keys = static_cast<std::size_t>(std::ranges::count(editors_by_key | std::views::values, scores.size()));
  for (const Listing& listing : roster.listings) {
    const StoredPair& pair = listing.pair();
    const double* value = listing.value(column);
    if (!scores.contains(pair.editor)) unscored.insert(pair.editor);
    if (value != nullptr && (shared_keys == 0 || editors_by_key[pair.key] == scores.size()))
      scores[pair.editor].push_back({*value, cluster_of(pair.ref.sha256)});
  }
  ranked = rank(scores, column);
}

}  // namespace editgauge
