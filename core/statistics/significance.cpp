#include "statistics/significance.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>

namespace editgauge {
namespace {

constexpr std::size_t most_clusters_to_flip = 16;

/// The share of all ways to give the clusters signs that adds up to a total as far from zero.
double sign_flip_test(std::span<const Observation> differences) {
  std::map<std::uint64_t, double> sums;
  for (const auto& [value, cluster] : differences) sums[cluster] += value;
  std::vector<double> totals{0};
  for (const auto& [cluster, sum] : sums) {
    const std::size_t count = totals.size();
    for (std::size_t i = 0; i < count; ++i) {
      totals.push_back(totals[i] - sum);
      totals[i] += sum;
    }
  }
  const double observed = std::abs(totals.front()) * (1 - 1e-9);  // So that ties count despite rounding.
  const auto as_far = std::ranges::count_if(totals, [&](double total) { return std::abs(total) >= observed; });
  return static_cast<double>(as_far) / static_cast<double>(totals.size());
}

double t_test(const Estimate& estimate) {
  if (!estimate.ci95 || estimate.mean == 0) return 1;
  const double t = std::abs(estimate.mean) / estimate.standard_error;
  if (std::isnan(t)) return 1;
  return std::isinf(t) ? 0 : 2 * boost::math::cdf(boost::math::students_t(estimate.degrees_of_freedom), -t);
}

}  // namespace

double p_value(std::span<const Observation> differences, const Estimate& estimate) {
  return std::min(t_test(estimate), estimate.clusters <= most_clusters_to_flip ? 2 * sign_flip_test(differences) : 1);
}

std::vector<double> adjust_for_several(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return p_values[index]; });

  std::vector<double> adjusted(p_values.size());
  double floor = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    floor = std::max(floor, p_values[order[rank]] * static_cast<double>(order.size() - rank));
    adjusted[order[rank]] = std::min(floor, 1.0);
  }
  return adjusted;
}

std::optional<double> detectable_effect(const Estimate& estimate, double level) {
  if (!estimate.ci95) return std::nullopt;
  const boost::math::students_t spread(estimate.degrees_of_freedom);
  return (boost::math::quantile(spread, 1 - level / 2) + boost::math::quantile(spread, 0.8)) * estimate.standard_error;
}

}  // namespace editgauge
