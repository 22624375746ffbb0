#pragma once

#include <editgauge/image.hpp>

namespace editgauge {

/// Gives the very bytes of Pillow's `Image.resize(size, BICUBIC)`, which the published scores were made with.
/// OpenCV's cubic has another kernel and does not antialias, and that is enough to move masks.
Image resize_like_pillow(const Image& image, cv::Size size);

}  // namespace editgauge
