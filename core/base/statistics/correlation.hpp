#pragma once

#include <span>

namespace editgauge {

struct PairedValues {
  double x = 0;
  double y = 0;
};

/// Each is NaN where it is not defined, as when all x are equal.
struct RankCorrelation {
  double spearman = 0;     ///< ties share their mean rank
  double kendall = 0;      ///< tau-b
  double concordance = 0;  ///< of every two points whose y differ, the share that x orders alike. A tie in x is a half
};

/// In O(n log n).
RankCorrelation rank_correlation(std::span<const PairedValues> points);

}  // namespace editgauge
