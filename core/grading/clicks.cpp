#include "grading/clicks.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace editgauge::grading {

DeepestPixel deepest_pixel(const Patch& mask) {
  if (mask.area() == 0) return {};
  cv::Mat1b framed;
  cv::copyMakeBorder(mask.pixels(), framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat1f depths;
  cv::distanceTransform(framed, depths, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  const auto deepest = std::max_element(depths.begin(), depths.end());
  return {mask.bounds().tl() + deepest.pos() - cv::Point(1, 1), *deepest};
}

std::optional<Click> correction(const Mask& truth, const Mask& found) {
  const DeepestPixel missed = deepest_pixel(Patch(Mask(truth.pixels() & ~found.pixels())));
  const DeepestPixel taken = deepest_pixel(Patch(Mask(found.pixels() & ~truth.pixels())));
  if (missed.depth > taken.depth) return click_at(missed.pixel);
  return taken.depth > 0 ? std::optional(click_at(taken.pixel, false)) : std::nullopt;
}

}  // namespace editgauge::grading
