#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace editgauge {

/// How two editors fared against each other in one dimension.
struct Encounter {
  int dimension = 0;
  int a = 0;
  int b = 0;
  std::array<double, 3> outcomes{};  ///< the weights of A's wins, B's wins and the ties
};

/// Davidson's model (1970), fitted as GEditBench v2 does. A, B and a tie have odds of e^θa, e^θb and 2ν e^((θa+θb)/2).
/// Each dimension has its own ν. The last editor's θ is held at 0, and the others pay θ²/2. Gives each θ, centred.
std::vector<double> fit_davidson(std::span<const Encounter> encounters, int editors, int dimensions);

}  // namespace editgauge
