#pragma once

#include <cstddef>
#include <cstdint>
#include <editgauge/image.hpp>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

namespace editgauge {

/// A file as it was at one moment, so that what is hashed is what is decoded.
struct ImageFile {
  /// Messages call it `called`. Throws if it cannot be read.
  ImageFile(const std::filesystem::path& path, std::string called);
  static ImageFile of_bytes(std::string bytes, std::string called);

  [[nodiscard]] std::size_t bytes() const { return content.size(); }

  std::string name;
  std::string content;
  std::string sha256;

 private:
  ImageFile() = default;
};

/// An image's samples as a file or a program holds them, with what it says about showing them.
struct Raster {
  enum class Order : std::uint8_t { bgr, rgb, cmyk };

  /// From 0 to 1. Empty if there is no such channel.
  [[nodiscard]] cv::Mat1f alpha() const;

  /// Equal for equal rasters.
  [[nodiscard]] std::string digest() const;

  cv::Mat pixels;  ///< grey, colour, or colour and alpha, in 8 or 16 bits; or four inks, where 0 is no ink
  Order order = Order::bgr;
  bool premultiplied = false;
  bool lossy = false;
  int orientation = 1;           ///< EXIF's, which is still to be applied
  std::string profile;           ///< in ICC's format; empty for sRGB
  cv::Mat indices;               ///< into the palette, if there is one and they were asked for
  std::optional<Image> owner{};  ///< of the pixels, if they are 8-bit RGB. It saves a copy
};

/// The first frame, recognised by its content. Throws for a file that is cut short, too large or no image.
Raster read_raster(const ImageFile& file, bool with_indices = false);

/// `pixels` turned and mirrored as that EXIF orientation says.
cv::Mat upright(const cv::Mat& pixels, int orientation);

}  // namespace editgauge
