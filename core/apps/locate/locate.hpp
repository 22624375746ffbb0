#pragma once

#include <editgauge/locator.hpp>
#include <opencv2/core/mat.hpp>

#include "runner/pipeline.hpp"

namespace editgauge {

/// The locator_options() of the first preparer that has them. Without one, the first `detector` and the first segmenter
/// of the entries, or the defaults.
Options locator_options_in(const Pipeline& pipeline);

/// The image with each phrase's boxes, in OpenCV's order of colours. A phrase that is not ASCII shows as its number.
cv::Mat3b draw_located(const Image& image, std::span<const std::string> phrases,
                       std::span<const std::vector<ScoredBox>> found);

}  // namespace editgauge
