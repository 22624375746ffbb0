#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/bytes.hpp"

namespace editgauge {

struct PngChunk {
  std::string type;
  std::uint64_t offset = 0;  ///< of its data
  std::uint64_t length = 0;
};

/// Up to and including IEND. Throws if the file ends first.
std::vector<PngChunk> png_chunks(const ImageBytes& bytes);

/// The ICC profile in the data of an iCCP chunk. Empty if that is damaged.
std::string unpacked_profile(std::string_view chunk);

/// Only the chunks that decide the first frame's pixels. libpng would print a warning about many an ordinary profile.
/// With `as_indices`, a palette is replaced by one in which each index is its own grey.
std::string bare_png(std::string_view png, bool as_indices);

}  // namespace editgauge
