#include "image/jpeg.hpp"

#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <memory>
#include <opencv2/core.hpp>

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

}  // namespace

Raster decode_jpeg(std::string_view bytes) {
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
                                   is_inks ? TJPF_CMYK : TJPF_RGB, 0);
  if (status != 0 && !is_harmless(decoder.get(), bytes)) return {};
  // JPEG stores each ink inverted.
  return is_inks ? Raster{~pixels, Raster::Order::cmyk} : Raster{pixels, Raster::Order::rgb};
}

}  // namespace editgauge
