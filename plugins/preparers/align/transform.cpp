#include "transform.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <optional>

namespace editgauge::align {
namespace {

constexpr int trials = 600;
constexpr double greatest_zoom = 2.5;

/// Nothing if the matches do not spread along both axes, or ask for a zoom that no editor makes by accident.
std::optional<Transform> least_squares(std::span<const Match> matches) {
  Transform fitted;
  const auto count = static_cast<double>(matches.size());
  for (const auto axis : {&cv::Point2d::x, &cv::Point2d::y}) {
    cv::Point2d mean;
    for (const auto& [ref, edited] : matches) mean += cv::Point2d(ref.*axis, edited.*axis) / count;
    double variance = 0;
    double covariance = 0;
    for (const auto& [ref, edited] : matches) {
      variance += (ref.*axis - mean.x) * (ref.*axis - mean.x);
      covariance += (ref.*axis - mean.x) * (edited.*axis - mean.y);
    }
    if (variance < 1 || covariance > greatest_zoom * variance || covariance < variance / greatest_zoom)
      return std::nullopt;
    fitted.zoom.*axis = covariance / variance;
    fitted.shift.*axis = mean.y - fitted.zoom.*axis * mean.x;
  }
  return fitted;
}

Consensus agreeing_with(const Transform& transform, std::span<const Match> matches, double tolerance) {
  Consensus found{transform};
  std::ranges::copy_if(matches, std::back_inserter(found.inliers),
                       [&](const Match& match) { return cv::norm(transform(match.ref) - match.edited) <= tolerance; });
  return found;
}

}  // namespace

double Transform::distance_to(const Transform& other, cv::Size image) const {
  double farthest = 0;
  for (const cv::Point2d corner : {cv::Point(), {image.width, 0}, {0, image.height}, cv::Point(image)})
    farthest = std::max(farthest, cv::norm((*this)(corner)-other(corner)));
  return farthest;
}

double Consensus::scatter() const {
  double sum = 0;
  for (const auto& [ref, edited] : inliers) sum += cv::normL2Sqr<double>(transform(ref) - edited);
  return std::sqrt(sum / static_cast<double>(inliers.size()));
}

Consensus find_consensus(std::span<const Match> matches, double tolerance) {
  Consensus best;
  cv::RNG random(1);
  const auto any_match = [&] { return matches[random(static_cast<unsigned>(matches.size()))]; };
  for (int trial = 0; trial < trials && !matches.empty(); ++trial) {
    const auto guess = least_squares(std::array{any_match(), any_match()});
    Consensus found = guess ? agreeing_with(*guess, matches, tolerance) : Consensus();
    if (found.inliers.size() > best.inliers.size()) best = std::move(found);
  }
  for (int round = 0; round < 3; ++round) {
    if (const auto refined = least_squares(best.inliers)) best = agreeing_with(*refined, matches, tolerance);
  }
  return best;
}

}  // namespace editgauge::align
