#pragma once

#include <editgauge/image.hpp>

namespace editgauge::ssim {

/// L of OpenCV's 8-bit Lab.
cv::Mat1b lightness_of(const Image& image);

/// `source` with the histogram of `model`, as scikit-image's match_histograms gives it, and then cut to whole levels.
cv::Mat1b with_histogram_of(const cv::Mat1b& model, const cv::Mat1b& source);

}  // namespace editgauge::ssim
