#pragma once

#include <editgauge/range.hpp>
#include <optional>

#include "ranking/votes.hpp"

namespace editgauge {

struct EloSettings {
  std::size_t rounds = 1000;  ///< of the bootstrap
  bool is_balanced = true;    ///< each dimension weighs the same, however many votes it has
};

struct Rating {
  std::string editor;
  double elo = 0;
  std::optional<Range> ci95;  ///< from resampling the keys, of which it needs two
  std::size_t wins = 0;
  std::size_t losses = 0;
  std::size_t ties = 0;
};

/// The best first. The mean is 1000, and 400 points are odds of ten to one. There must be a vote.
std::vector<Rating> rate(std::span<const Vote> votes, const EloSettings& settings);

/// Whether votes lead from each editor to each other.
bool are_connected(std::span<const Vote> votes);

}  // namespace editgauge
