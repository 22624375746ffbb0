#include "grading/patch.hpp"

#include <opencv2/imgproc.hpp>

namespace editgauge::grading {

Patch::Patch(const Mask& mask)
    : bounds_(cv::boundingRect(mask.pixels())),
      pixels_(mask.pixels()(bounds_).clone()),
      area_(bounds_.empty() ? 0 : cv::countNonZero(pixels_)) {}

Mask Patch::whole(cv::Size image) const {
  const cv::Mat1b all(image, 0);
  if (area_ > 0) pixels_.copyTo(all(bounds_));
  return Mask(all);
}

double overlap(const Patch& found, const Patch& truth, bool is_crowd) {
  const cv::Rect common = found.bounds() & truth.bounds();
  if (common.empty()) return 0;
  const auto part_of = [&](const Patch& patch) { return patch.pixels()(common - patch.bounds().tl()); };
  const std::int64_t both = cv::countNonZero(part_of(found) & part_of(truth));
  return static_cast<double>(both) / static_cast<double>(is_crowd ? found.area() : found.area() + truth.area() - both);
}

}  // namespace editgauge::grading
