#pragma once

#include <editgauge/range.hpp>
#include <optional>
#include <span>
#include <vector>

namespace editgauge {

/// A figure of a sample, and the same figure with each group of the sample left out. NaN is one that is not defined.
struct Replicates {
  double whole = 0;
  std::vector<double> without;

  /// Of two figures of the same groups.
  friend Replicates operator-(Replicates first, const Replicates& second);
};

struct UncertainFigure {
  double value = 0;
  double variance = 0;  ///< NaN if it rests on one group
  double degrees_of_freedom = 1;

  /// Student's, cut to `range`.
  [[nodiscard]] std::optional<Range> ci95(const Range& range) const;
};

/// It serves any figure, also one that is no mean. Groups that make no difference to it give no degree of freedom.
UncertainFigure jackknife(const Replicates& figure);

/// Of independent figures, with Satterthwaite's degrees of freedom. Those that are not defined are left out.
UncertainFigure mean_of(std::span<const UncertainFigure> figures);

}  // namespace editgauge
