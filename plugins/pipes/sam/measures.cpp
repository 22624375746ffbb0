#include "measures.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace editgauge::sam {
namespace {

constexpr double band_share = 0.02;

double diagonal_of(const Mask& mask) { return std::hypot(mask.size().width, mask.size().height); }

double area_of(const Mask& mask) { return static_cast<double>(mask.area()); }

/// From the image's corner, so a pixel's own is at its centre.
cv::Point2d centroid_of(const Mask& mask) {
  const cv::Moments moments = cv::moments(mask.pixels(), true);
  return {moments.m10 / moments.m00 + 0.5, moments.m01 / moments.m00 + 0.5};
}

/// As its authors' code has it: distance is the chessboard's, and the image's edge is an outline too.
Mask inner_band(const Mask& mask) {
  const int side = 2 * std::max(1, cvRound(band_share * diagonal_of(mask))) + 1;
  cv::Mat core;
  cv::erode(mask.pixels(), core, cv::Mat::ones(side, side, CV_8U), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  return Mask(mask.pixels() - core);
}

/// How much of a mask lies in a rectangle, whose edges may cut through pixels.
class Coverage {
 public:
  explicit Coverage(const Mask& mask) : bounds_(cv::boundingRect(mask.pixels())) {
    cv::integral(mask.pixels()(bounds_) / 255, sums_, CV_32S);
  }

  double operator()(cv::Point2d from, cv::Point2d to) const {
    return up_to(to) - up_to({from.x, to.y}) - up_to({to.x, from.y}) + up_to(from);
  }

 private:
  /// Within a pixel, this is bilinear.
  [[nodiscard]] double up_to(cv::Point2d corner) const {
    const double x = std::clamp<double>(corner.x - bounds_.x, 0, bounds_.width);
    const double y = std::clamp<double>(corner.y - bounds_.y, 0, bounds_.height);
    const int column = std::min(static_cast<int>(x), bounds_.width - 1);
    const int row = std::min(static_cast<int>(y), bounds_.height - 1);
    const auto along = [&](int line) { return std::lerp(sums_(line, column), sums_(line, column + 1), x - column); };
    return std::lerp(along(row), along(row + 1), y - row);
  }

  cv::Rect bounds_;
  cv::Mat1i sums_;
};

}  // namespace

Reading overlap(const Mask& ref, const Mask& edited) { return {iou(ref, edited)}; }

Reading dice(const Mask& ref, const Mask& edited) {
  const double share = iou(ref, edited);
  return {2 * share / (1 + share)};
}

Reading boundary_iou(const Mask& ref, const Mask& edited) { return {iou(inner_band(ref), inner_band(edited))}; }

Reading area_ratio(const Mask& ref, const Mask& edited) {
  if (ref.area() > 0) return {area_of(edited) / area_of(ref)};
  return edited.area() == 0 ? Reading{1} : Reading{.skipped = "the reference's mask is empty"};
}

Reading centroid_shift(const Mask& ref, const Mask& edited) {
  if (ref.area() == 0 && edited.area() == 0) return {0};
  if (ref.area() == 0) return {.skipped = "the reference's mask is empty"};
  if (edited.area() == 0) return {.skipped = "the edit's mask is empty"};
  const cv::Point2d shift = centroid_of(edited) - centroid_of(ref);
  return {.value = cv::norm(shift) / diagonal_of(ref), .facts = {{"pixels_right", shift.x}, {"pixels_down", shift.y}}};
}

Reading shape_iou(const Mask& ref, const Mask& edited) {
  if (ref.area() == 0 || edited.area() == 0) return {ref.area() == edited.area() ? 1 : 0};
  const double scale = std::sqrt(area_of(ref) / area_of(edited));
  const cv::Point2d offset = centroid_of(ref) - scale * centroid_of(edited);
  const auto aligned = [&](std::ptrdiff_t x, int y) { return offset + scale * cv::Point2d(static_cast<double>(x), y); };

  const Coverage of_ref(ref);
  double both = 0;
  for (int y = 0; y < edited.size().height; ++y) {
    const uchar* row = edited.pixels()[y];
    const uchar* last = row + edited.size().width;
    for (const uchar* start = std::find(row, last, 255); start != last;) {
      const uchar* end = std::find(start, last, 0);
      both += of_ref(aligned(start - row, y), aligned(end - row, y + 1));
      start = std::find(end, last, 255);
    }
  }
  return {std::clamp(both / (2 * area_of(ref) - both), 0.0, 1.0)};
}

}  // namespace editgauge::sam
