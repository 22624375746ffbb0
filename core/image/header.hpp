#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>

#include "image/bytes.hpp"

namespace editgauge {

enum class ImageFormat : std::uint8_t { png, jpeg, webp, tiff, bmp, gif };

/// What can be learnt without decoding, which OpenCV has no way to ask.
struct ImageHeader {
  ImageFormat format = ImageFormat::png;
  cv::Size size;        ///< as it is displayed
  int orientation = 1;  ///< EXIF's, from 1 to 8
  bool lossy = false;
  bool has_palette = false;                          ///< known for PNG and TIFF
  bool ends_properly = false;                        ///< if not, only decoding can tell whether it is whole
  std::optional<std::uint64_t> straight_alpha_mark;  ///< the byte of a TIFF that says that alpha is not premultiplied
};

/// Throws, without naming the file, for another format, a file that is plainly truncated, or too many pixels.
ImageHeader read_header(const ImageBytes& bytes);

}  // namespace editgauge
