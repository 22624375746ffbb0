#include "matching.hpp"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge::align {
namespace {

constexpr int side_for_features = 640;
constexpr int most_features = 1500;
constexpr float clearest_ratio = 0.8F;  // Of the distances to the nearest and the next descriptor.

constexpr int most_corners = 300;
constexpr int patch_radius = 8;
constexpr int search_radius = 3;
constexpr double least_correlation = 0.8;

/// Blurred a little, since the edit has been resampled and the reference has not.
cv::Mat1f smoothed(const cv::Mat1b& image) {
  cv::Mat1f values;
  image.convertTo(values, CV_32F);
  cv::GaussianBlur(values, values, {}, 1);
  return values;
}

/// How far from its middle the top of the quadric through these nine values is.
cv::Point2d peak_of(const cv::Mat1f& around) {
  const cv::Vec2d slope((around(1, 2) - around(1, 0)) / 2, (around(2, 1) - around(0, 1)) / 2);
  const double mixed = (around(2, 2) - around(2, 0) - around(0, 2) + around(0, 0)) / 4;
  const cv::Matx22d curvature(around(1, 2) - 2 * around(1, 1) + around(1, 0), mixed, mixed,
                              around(2, 1) - 2 * around(1, 1) + around(0, 1));
  const cv::Matx21d step = curvature.solve(cv::Matx21d(slope));
  return {-step(0), -step(1)};
}

}  // namespace

Features::Features(const cv::Mat1b& image, cv::Size shape, const cv::Mat1b& usable) {
  const double factor = std::min(1.0, 1.0 * side_for_features / std::max(shape.width, shape.height));
  const cv::Size size(std::max(1, cvRound(factor * shape.width)), std::max(1, cvRound(factor * shape.height)));
  cv::Mat small;
  cv::Mat small_usable;
  cv::resize(image, small, size, 0, 0, cv::INTER_AREA);
  if (!usable.empty()) cv::resize(usable, small_usable, size, 0, 0, cv::INTER_NEAREST);
  std::vector<cv::KeyPoint> found;
  cv::SIFT::create(most_features, 3, 0.02)->detectAndCompute(small, small_usable, found, descriptors_);
  for (const cv::KeyPoint& feature : found)
    places_.emplace_back((feature.pt.x + 0.5) * image.cols / size.width,
                         (feature.pt.y + 0.5) * image.rows / size.height);
}

std::vector<Match> Features::matches_in(const Features& edited) const {
  if (places_.empty() || edited.places_.size() < 2) return {};
  std::vector<std::vector<cv::DMatch>> nearest;
  cv::BFMatcher().knnMatch(descriptors_, edited.descriptors_, nearest, 2);
  std::vector<Match> matches;
  for (const std::vector<cv::DMatch>& two : nearest) {
    if (two[0].distance < clearest_ratio * two[1].distance)
      matches.push_back({places_[static_cast<std::size_t>(two[0].queryIdx)],
                         edited.places_[static_cast<std::size_t>(two[0].trainIdx)]});
  }
  return matches;
}

Patches::Patches(const cv::Mat1b& ref, const cv::Mat1b& edited, const cv::Mat1b& usable)
    : ref_(smoothed(ref)), edited_(smoothed(edited)) {
  // Far apart and also faint, so that one busy object does not get them all.
  const double spacing = std::sqrt(static_cast<double>(ref.total()) / most_corners) * 0.7;
  cv::goodFeaturesToTrack(ref_, corners_, most_corners, 0.001, spacing, usable, 7);
}

std::vector<Match> Patches::matches_near(const Transform& guess) const {
  const cv::Point2d half(0.5, 0.5);
  const cv::Point2d first_pixel = guess(half) - half;
  cv::Mat1f moved_back;
  cv::warpAffine(edited_, moved_back, cv::Matx23d(guess.zoom.x, 0, first_pixel.x, 0, guess.zoom.y, first_pixel.y),
                 ref_.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);

  const cv::Rect whole({}, ref_.size());
  const auto square = [](cv::Point centre, int radius) {
    return cv::Rect(centre.x - radius, centre.y - radius, 2 * radius + 1, 2 * radius + 1);
  };
  std::vector<Match> matches;
  for (const cv::Point& corner : corners_) {
    const cv::Rect window = square(corner, patch_radius + search_radius);
    if ((window & whole) != window || !whole.contains(guess(window.tl())) || !whole.contains(guess(window.br())))
      continue;
    cv::Mat1f correlations;
    cv::matchTemplate(moved_back(window), ref_(square(corner, patch_radius)), correlations, cv::TM_CCOEFF_NORMED);
    double best = 0;
    cv::Point place;
    cv::minMaxLoc(correlations, nullptr, &best, nullptr, &place);
    const cv::Point middle(search_radius, search_radius);
    if (best < least_correlation || !square(middle, search_radius - 1).contains(place)) continue;
    const cv::Point2d centre = cv::Point2d(corner) + half;
    matches.push_back({centre, guess(centre + cv::Point2d(place - middle) + peak_of(correlations(square(place, 1))))});
  }
  return matches;
}

}  // namespace editgauge::align
