#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>

#include "image/bytes.hpp"
#include "image/decoding.hpp"

namespace editgauge {

enum class ImageFormat : std::uint8_t { png, jpeg, webp, tiff, bmp, gif, heif };

/// What can be learnt without decoding, which OpenCV has no way to ask.
struct ImageHeader {
  /// A byte of a TIFF to change, so that libtiff hands the samples over as they are.
  struct Relabelling {
    std::uint64_t offset = 0;
    char value = 0;
  };

  ImageFormat format = ImageFormat::png;
  cv::Size size;        ///< once it is turned
  int orientation = 1;  ///< EXIF's, from 1 to 8
  bool lossy = false;
  bool has_palette = false;             ///< known for PNG and TIFF
  bool has_inks = false;                ///< known for TIFF
  bool premultiplied = false;           ///< likewise
  bool ends_properly = false;           ///< if not, only decoding can tell whether it is whole
  std::string profile;                  ///< in ICC's format
  std::optional<int> transparent_grey;  ///< in a grey PNG
  std::optional<Relabelling> relabelling;
};

/// Throws, without naming the file, for another format, a file that is plainly truncated, or too many pixels.
ImageHeader read_header(const ImageBytes& bytes, Rendering rendering = Rendering::displayed);

/// From 1 to 8. Viewers show a picture with broken EXIF data as it is stored, so that gives 1.
int exif_orientation(std::string_view exif);

}  // namespace editgauge
