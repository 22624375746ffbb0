#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <opencv2/core/types.hpp>

namespace editgauge::sam_common {

/// In pixels of the model's input: a cell of the grid that the decoder works on, and one of its logits.
constexpr std::int64_t embedding_stride = 16;
constexpr std::int64_t logits_stride = 4;

enum class Generation : std::uint8_t { first, second };

/// What a SAM's prompts and masks depend on, apart from the image's features.
struct Design {
  Generation generation;
  std::int64_t image_size;
  std::int64_t channels;

  [[nodiscard]] bool is_first() const { return generation == Generation::first; }

  /// The part of the model's square input that an image fills. SAM 1 keeps its proportions, and SAM 2 stretches it.
  [[nodiscard]] cv::Size shown(cv::Size image) const {
    const auto side = static_cast<int>(image_size);
    if (!is_first()) return {side, side};
    const double scale = 1.0 * side / std::max(image.width, image.height);
    const auto scaled = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
    return {scaled(image.width), scaled(image.height)};
  }
};

}  // namespace editgauge::sam_common
