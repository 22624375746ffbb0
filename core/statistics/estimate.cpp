#include "statistics/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

namespace editgauge {
namespace {

std::optional<Range> interval_of(std::span<const Observation> observations, double mean) {
  std::map<std::uint64_t, double> residuals;
  for (const auto& [value, cluster] : observations) residuals[cluster] += value - mean;
  if (residuals.size() < 2) return std::nullopt;

  double squares = 0;
  for (const auto& [cluster, residual] : residuals) squares += residual * residual;
  const auto clusters = static_cast<double>(residuals.size());
  const double standard_error =
      std::sqrt(squares * clusters / (clusters - 1)) / static_cast<double>(observations.size());
  const double margin = boost::math::quantile(boost::math::students_t(clusters - 1), 0.975) * standard_error;
  return Range{mean - margin, mean + margin};
}

}  // namespace

std::optional<Estimate> estimate(std::span<const Observation> observations) {
  if (observations.empty()) return std::nullopt;
  std::vector<double> values(observations.size());
  std::ranges::transform(observations, values.begin(), &Observation::value);
  std::ranges::sort(values);

  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  const double median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  return Estimate{mean, median, interval_of(observations, mean)};
}

}  // namespace editgauge
