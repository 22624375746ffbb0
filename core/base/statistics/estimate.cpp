#include "statistics/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

namespace editgauge {
namespace {

struct Cluster {
  double size = 0;
  double residual = 0;
};

double square(double value) { return value * value; }

void add_interval(std::span<const Observation> observations, const Range& range, Estimate& estimate) {
  std::map<std::uint64_t, Cluster> clusters;
  for (const auto& [value, name] : observations) {
    Cluster& cluster = clusters[name];
    cluster.size += 1;
    cluster.residual += value - estimate.mean;
  }
  estimate.clusters = clusters.size();
  if (clusters.size() < 2) return;

  // A large cluster pulls the mean towards itself, which shrinks its residual by the share of the others. The degrees
  // of freedom are Satterthwaite's, tr(B)^2 / tr(B^2), where B has the sizes on its diagonal and
  // -sqrt(pull[g] * pull[h]) off it.
  const auto count = static_cast<double>(observations.size());
  double squares = 0;
  double diagonal = 0;
  double pulls = 0;
  double squared_pulls = 0;
  for (const auto& [name, cluster] : clusters) {
    squares += square(cluster.residual) * count / (count - cluster.size);
    const double pull = square(cluster.size) / (count - cluster.size);
    diagonal += square(cluster.size);
    pulls += pull;
    squared_pulls += square(pull);
  }
  estimate.standard_error = std::sqrt(squares) / count;
  estimate.degrees_of_freedom = square(count) / (diagonal + square(pulls) - squared_pulls);

  const double margin =
      boost::math::quantile(boost::math::students_t(estimate.degrees_of_freedom), 0.975) * estimate.standard_error;
  estimate.ci95 = Range{std::max(estimate.mean - margin, std::min(range.lowest, estimate.mean)),
                        std::min(estimate.mean + margin, std::max(range.highest, estimate.mean))};
}

}  // namespace

std::uint64_t cluster_of(std::string_view reference_sha256) { return std::hash<std::string_view>()(reference_sha256); }

std::optional<Estimate> estimate(std::span<const Observation> observations, const Range& range) {
  if (observations.empty()) return std::nullopt;
  std::vector<double> values(observations.size());
  std::ranges::transform(observations, values.begin(), &Observation::value);
  std::ranges::sort(values);

  Estimate found{.mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
                 .median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2])};
  add_interval(observations, range, found);
  return found;
}

}  // namespace editgauge
