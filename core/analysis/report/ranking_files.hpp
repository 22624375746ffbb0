#pragma once

#include "ranking/elo.hpp"

namespace editgauge {

/// Rates the editors, over all dimensions and in each. Writes ranking.json, ranking.csv and ranking.html, and gives the
/// table as text. `source` is a record of where the votes came from.
std::string write_ranking(std::span<const Vote> votes, const EloSettings& settings, const Json& source,
                          const std::filesystem::path& folder, Reporter& reporter);

}  // namespace editgauge
