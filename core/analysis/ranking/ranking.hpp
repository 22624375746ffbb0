#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "ranking/roster.hpp"
#include "statistics/estimate.hpp"

namespace editgauge {

using Groups = std::map<std::string_view, std::vector<Observation>>;

struct Ranked {
  std::string_view name;
  Estimate estimate;
  std::size_t pairs = 0;
};

/// By their means, the best first. For a column that is better neither way, the highest first.
std::vector<Ranked> rank(const Groups& groups, const Column& column);

/// The editors, ranked on the keys that all have a score for, or each on its own if there is no such key.
struct Standings {
  Standings(const Roster& roster, const Column& column);

  std::vector<Ranked> ranked;
  std::set<std::string_view> unscored;  ///< the editors that have no score at all
  std::size_t keys = 0;
  std::size_t shared_keys = 0;
};

}  // namespace editgauge
