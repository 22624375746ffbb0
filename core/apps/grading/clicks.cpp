#include "grading/clicks.hpp"

#include <opencv2/core.hpp>

namespace editgauge::grading {

std::optional<Click> correction(const Mask& truth, const Mask& found) {
  const DeepestPixel missed = deepest_pixel(Patch(Mask(truth.pixels() & ~found.pixels())));
  const DeepestPixel taken = deepest_pixel(Patch(Mask(found.pixels() & ~truth.pixels())));
  if (missed.depth > taken.depth) return click_at(missed.pixel);
  return taken.depth > 0 ? std::optional(click_at(taken.pixel, false)) : std::nullopt;
}

}  // namespace editgauge::grading
