#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace editgauge {

/// BGR, as stored. Empty if the data is damaged or ends early.
///
/// This calls libjpeg-turbo itself, and gives the pixels that OpenCV would. Through OpenCV, a file that was cut short
/// and then closed properly comes out partly grey, with only a line on standard error to tell.
cv::Mat decode_jpeg(std::string_view bytes);

}  // namespace editgauge
