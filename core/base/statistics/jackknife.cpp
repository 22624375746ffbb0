#include "statistics/jackknife.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace editgauge {

Replicates operator-(Replicates first, const Replicates& second) {
  first.whole -= second.whole;
  for (std::size_t i = 0; i < first.without.size(); ++i) first.without[i] -= second.without.at(i);
  return first;
}

std::optional<Range> UncertainFigure::ci95(const Range& range) const {
  if (std::isnan(value) || std::isnan(variance)) return std::nullopt;
  const double margin = boost::math::quantile(boost::math::students_t(degrees_of_freedom), 0.975) * std::sqrt(variance);
  return Range{std::max(value - margin, range.lowest), std::min(value + margin, range.highest)};
}

UncertainFigure jackknife(const Replicates& figure) {
  double squares = 0;
  double groups = 0;
  for (const double replicate : figure.without) {
    squares += std::pow(replicate - figure.whole, 2);
    if (replicate != figure.whole) ++groups;
  }
  groups = std::max(groups, 2.0);
  return {figure.whole, squares * (groups - 1) / groups, groups - 1};
}

UncertainFigure mean_of(std::span<const UncertainFigure> figures) {
  double count = 0;
  double sum = 0;
  double variance = 0;
  double doubt = 0;  // about that variance
  for (const UncertainFigure& figure : figures) {
    if (std::isnan(figure.value)) continue;
    ++count;
    sum += figure.value;
    variance += figure.variance;
    doubt += figure.variance * figure.variance / figure.degrees_of_freedom;
  }
  if (count == 0) return {.value = NAN};
  return {sum / count, variance / (count * count), doubt > 0 ? variance * variance / doubt : 1};
}

}  // namespace editgauge
