#pragma once

#include <editgauge/image.hpp>
#include <optional>

namespace editgauge {

// What an edit did to the picture as a whole. Both images are of one size.

/// Whether it is all one colour, or nearly: what a safety filter or a NaN leaves.
bool is_blank(const Image& image);

/// How far the content has moved to the right and down, in whole pixels, if most of it has moved by two or more.
std::optional<cv::Point> find_shift(const Image& ref, const Image& edited);

/// Whether their aspect ratios differ by more than 1%, and by more than rounding a side to a whole pixel explains.
bool aspect_differs(cv::Size ref, cv::Size edited);

}  // namespace editgauge
