#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace editgauge {

/// 8-bit sRGB for RGB or CMYK pixels of 8 or 16 bits that are in an ICC profile's space. Empty if they are sRGB as they
/// are, or if the profile is damaged or for another kind of pixels, which viewers ignore too.
cv::Mat to_srgb(const cv::Mat& pixels, const std::string& profile);

/// The ICC profile for ITU-T H.273's codes of primaries and transfer function, by which AVIF, HEIC and PNG may name a
/// space. Empty for sRGB. Throws for high dynamic range, which has no one picture in sRGB.
std::string profile_of_codes(int primaries, int transfer);

}  // namespace editgauge
