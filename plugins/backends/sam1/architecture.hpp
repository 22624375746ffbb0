#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aten/weights.hpp"
#include "sam_common/design.hpp"

namespace editgauge::sam1 {

/// The shape of the vision transformer. Its tensors show all of it, so it needs no config.
struct Architecture {
  /// `file` is for messages.
  Architecture(const aten::Weights& encoder, const std::string& file);

  /// Such as "sam-vit-base". Runs store it in their fingerprints, so its form must not change.
  [[nodiscard]] std::string name() const;

  [[nodiscard]] sam_common::Design design() const {
    return {sam_common::Generation::first, grid_side * sam_common::embedding_stride, channels};
  }

  std::int64_t width;
  std::int64_t head_width;
  std::int64_t grid_side;
  std::int64_t channels;
  std::vector<std::int64_t> windows;  ///< the side of each block's; a global block has the grid's
};

}  // namespace editgauge::sam1
