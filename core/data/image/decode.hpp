#pragma once

#include <cstddef>
#include <editgauge/image.hpp>

#include "image/decoding.hpp"
#include "image/raster.hpp"

namespace editgauge {

struct DecodedImage {
  Image image;
  bool exif_rotated = false;
  bool transparent = false;
  bool colour_converted = false;

  [[nodiscard]] std::size_t bytes() const { return image.rgb().total() * image.rgb().elemSize(); }
};

/// As 8-bit RGB.
DecodedImage render(const Raster& raster, const Decoding& decoding = {});

inline DecodedImage decode_image(const ImageFile& file, const Decoding& decoding = {}) {
  return render(read_raster(file), decoding);
}

}  // namespace editgauge
