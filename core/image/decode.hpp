#pragma once

#include <cstddef>
#include <editgauge/image.hpp>
#include <filesystem>
#include <string>

namespace editgauge {

struct ImageFile {
  Image image;
  std::string sha256;  ///< of the bytes that were decoded

  [[nodiscard]] std::size_t bytes() const { return image.rgb().total() * image.rgb().elemSize(); }
};

/// Decodes by content, whatever the suffix says. EXIF orientation is applied, 16 bits are scaled, alpha is dropped.
/// Throws for a file that is missing, cut short or no image.
ImageFile read_image(const std::filesystem::path& path);

}  // namespace editgauge
