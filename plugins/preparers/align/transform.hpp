#pragma once

#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

namespace editgauge::align {

/// One place, as each image has it.
struct Match {
  cv::Point2d ref;
  cv::Point2d edited;
};

/// A shift, and a zoom along each axis. It takes a Point of the reference to the edit.
struct Transform {
  [[nodiscard]] cv::Point2d operator()(cv::Point2d point) const {
    return {zoom.x * point.x + shift.x, zoom.y * point.y + shift.y};
  }

  /// The farthest apart that the two put any point of an image.
  [[nodiscard]] double distance_to(const Transform& other, cv::Size image) const;

  cv::Point2d zoom{1, 1};
  cv::Point2d shift;
};

struct Consensus {
  /// The root of the inliers' mean squared distance from where the transform puts them.
  [[nodiscard]] double scatter() const;

  Transform transform;
  std::vector<Match> inliers;
};

/// The transform that most matches agree with to within `tolerance` pixels, by RANSAC and then least squares.
Consensus find_consensus(std::span<const Match> matches, double tolerance);

}  // namespace editgauge::align
