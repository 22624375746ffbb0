#pragma once

#include <cstddef>
#include <editgauge/image.hpp>
#include <editgauge/mask.hpp>
#include <filesystem>
#include <string>

namespace editgauge {

/// A file as it was at one moment, so that what is hashed is what is decoded.
struct ImageFile {
  /// Messages call it `called`. Throws if it cannot be read.
  ImageFile(const std::filesystem::path& path, std::string called);

  [[nodiscard]] std::size_t bytes() const { return content.size(); }

  std::string name;
  std::string content;
  std::string sha256;
};

struct DecodedImage {
  Image image;
  bool exif_rotated = false;
  bool transparent = false;

  [[nodiscard]] std::size_t bytes() const { return image.rgb().total() * image.rgb().elemSize(); }
};

/// Decodes by content, whatever the suffix says. EXIF orientation is applied, 16 bits are scaled, alpha is dropped, and
/// the first frame is used. Throws for a file that is cut short, too large or no image.
DecodedImage decode_image(const ImageFile& file);

/// The region that a mask image marks, stretched to `size`: what is transparent if anything is, else what is not zero.
Mask decode_mask(const ImageFile& file, cv::Size size);

}  // namespace editgauge
