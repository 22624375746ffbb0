#pragma once

#include <editgauge/segmenter.hpp>
#include <optional>

#include "grading/patch.hpp"

namespace editgauge::grading {

struct DeepestPixel {
  cv::Point pixel;
  float depth = 0;  ///< the distance to the nearest pixel outside; 0 in an empty mask
};

/// By exact Euclidean distance. What is past the image's edge counts as outside. Of ties, the first row by row.
DeepestPixel deepest_pixel(const Patch& mask);

/// What a user would click next: deepest in what was missed, or in what was wrongly taken if that is as deep.
/// Nothing if the two masks agree.
std::optional<Click> correction(const Mask& truth, const Mask& found);

inline Click click_at(cv::Point pixel, bool positive = true) { return {{1.0 * pixel.x, 1.0 * pixel.y}, positive}; }

}  // namespace editgauge::grading
