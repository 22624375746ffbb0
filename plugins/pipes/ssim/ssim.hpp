#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace editgauge::ssim {

/// A Gaussian that sums to 1.
struct Window {
  int size = 7;  ///< odd
  double sigma = 1.5;
};

/// The mean of SSIM's map (Wang et al. 2004) over all channels, and over the pixels of `scope` whose window lies inside
/// the images. Nothing if there is no such pixel. The images have 8 bits, and `scope` is 0 or 255.
std::optional<double> mean_ssim(const cv::Mat& first, const cv::Mat& second, const cv::Mat1b& scope,
                                const Window& window);

}  // namespace editgauge::ssim
