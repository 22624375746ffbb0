#include "statistics/significance.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>

namespace editgauge {
namespace {

/// If the runs are equal, each cluster's sum is as likely to have either sign. This is Chernoff's bound on the chance
/// that random signs give a total as far from zero: twice the least value of exp(-rate * total) * prod cosh(rate *
/// sum).
double sign_flip_bound(std::span<const Observation> differences) {
  std::map<std::uint64_t, double> sums;
  for (const auto& [value, cluster] : differences) sums[cluster] += value;
  std::vector<double> sizes;
  double rises = 0;
  double falls = 0;
  for (const auto& [cluster, sum] : sums) {
    sizes.push_back(std::abs(sum));
    (sum > 0 ? rises : falls) += std::abs(sum);
  }
  const double against = std::min(rises, falls);
  const double largest = std::ranges::max(sizes);
  if (largest == 0 || !std::isfinite(largest)) return 1;

  // Any rate gives a true bound. Bisection on the slope, over powers of e, finds the best.
  double rate = 0;
  for (double low = -12, high = 28; high - low > 1e-3;) {
    const double middle = std::midpoint(low, high);
    rate = std::exp(middle) / largest;
    double slope = against;
    for (const double size : sizes) slope -= size / (1 + std::exp(2 * rate * size));
    (slope > 0 ? high : low) = middle;
  }
  double logarithm = 2 * rate * against;
  for (const double size : sizes) logarithm += std::log((1 + std::exp(-2 * rate * size)) / 2);
  return 2 * std::exp(logarithm);
}

double t_test(const Estimate& estimate) {
  if (!estimate.ci95 || estimate.mean == 0) return 1;
  const double t = std::abs(estimate.mean) / estimate.standard_error;
  if (std::isnan(t)) return 1;
  return std::isinf(t) ? 0 : 2 * boost::math::cdf(boost::math::students_t(estimate.degrees_of_freedom), -t);
}

}  // namespace

double p_value(std::span<const Observation> differences, const Estimate& estimate) {
  return std::min(t_test(estimate), sign_flip_bound(differences));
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
