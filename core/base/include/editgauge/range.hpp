#pragma once

#include <limits>

namespace editgauge {

/// Both ends count as inside.
struct Range {
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
};

}  // namespace editgauge
