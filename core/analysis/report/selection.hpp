#pragma once

#include <vector>

#include "compare/comparison.hpp"
#include "ranking/roster.hpp"

namespace editgauge {

/// Up to `count` of the roster's pairs, those most worth a look first. These take turns: each metric's largest falls,
/// each metric's worst scores, the failures, and the worst of each editor, of each task and of each flag.
std::vector<Listing> most_worth_a_look(const Roster& roster, const Comparison* comparison, std::size_t count);

}  // namespace editgauge
