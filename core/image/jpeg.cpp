#include "image/jpeg.hpp"

#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <memory>
#include <opencv2/core.hpp>
#include <vector>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Whether the decoder's complaint is one of those that cost no pixel.
bool is_harmless(tjhandle decoder, std::string_view bytes) {
  constexpr auto harmless =
      std::to_array<std::string_view>({"extraneous bytes", "unknown adobe", "unknown jfif", "invalid sos parameters"});
  const std::string message = lower_case(tjGetErrorStr2(decoder));
  // Only the first warning is kept, so a harmless one could hide that the last scan never ends.
  const bool is_closed = bytes.find("\xff\xd9", bytes.rfind("\xff\xda")) != std::string_view::npos;
  return is_closed && std::ranges::any_of(
                          harmless, [&](std::string_view words) { return message.find(words) != std::string::npos; });
}

/// JPEG stores each ink inverted, so a colour is its ink's value dimmed by that of black.
cv::Mat bgr_of_inks(const cv::Mat& inks) {
  std::vector<cv::Mat> ink;
  cv::split(inks, ink);
  constexpr double scale = 1.0 / 255;
  cv::Mat bgr;
  cv::merge(std::vector<cv::Mat>{ink[2].mul(ink[3], scale), ink[1].mul(ink[3], scale), ink[0].mul(ink[3], scale)}, bgr);
  return bgr;
}

}  // namespace

cv::Mat decode_jpeg(std::string_view bytes) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), &tjDestroy);
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  cv::Size size;
  int subsampling = 0;
  int colours = 0;
  tjDecompressHeader3(decoder.get(), data, bytes.size(), &size.width, &size.height, &subsampling, &colours);
  if (size.empty()) return {};
  limits::pixels.enforce(static_cast<std::uint64_t>(size.width) * static_cast<std::uint64_t>(size.height));

  const bool is_inks = colours == TJCS_CMYK || colours == TJCS_YCCK;
  const cv::Mat pixels(size, is_inks ? CV_8UC4 : CV_8UC3);
  const int status = tjDecompress2(decoder.get(), data, bytes.size(), pixels.data, size.width, 0, size.height,
                                   is_inks ? TJPF_CMYK : TJPF_BGR, 0);
  if (status != 0 && !is_harmless(decoder.get(), bytes)) return {};
  return is_inks ? bgr_of_inks(pixels) : pixels;
}

}  // namespace editgauge
