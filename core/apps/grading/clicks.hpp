#pragma once

#include <editgauge/patch.hpp>
#include <editgauge/segmenter.hpp>
#include <optional>

namespace editgauge::grading {

/// What a user would click next: deepest in what was missed, or in what was wrongly taken if that is as deep.
/// Nothing if the two masks agree.
std::optional<Click> correction(const Mask& truth, const Mask& found);

inline Click click_at(cv::Point pixel, bool positive = true) { return {{1.0 * pixel.x, 1.0 * pixel.y}, positive}; }

}  // namespace editgauge::grading
