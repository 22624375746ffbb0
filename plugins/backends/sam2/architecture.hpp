#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge::sam2 {

constexpr std::size_t stage_count = 4;

constexpr std::int64_t patch_stride = 4;

/// The shape of the Hiera trunk. Each stage halves the grid's side, and doubles the width and the heads.
struct Architecture {
  using PerStage = std::array<std::int64_t, stage_count>;

  std::int64_t width = 0;
  std::int64_t heads = 0;
  PerStage blocks{};
  std::vector<std::int64_t> global_blocks;  ///< these attend to the whole grid
  PerStage windows{};
  std::int64_t image_size = 1024;

  /// Such as "sam2-hiera-tiny". An unpublished architecture spells out all of its fields.
  /// Runs store it in their fingerprints, so its form must not change.
  [[nodiscard]] std::string name() const;

  /// Why this code cannot run it; empty if it can.
  [[nodiscard]] std::string defect() const;

  /// Tensors show only the width and the blocks.
  [[nodiscard]] bool has_tensors_of(const Architecture& other) const {
    return width == other.width && blocks == other.blocks;
  }

  friend bool operator==(const Architecture&, const Architecture&) = default;
};

struct PublishedSize {
  std::string_view name;
  std::string_view letter;  ///< in the names of Meta's configs
  Architecture architecture;
};

const std::vector<PublishedSize>& published_sizes();

}  // namespace editgauge::sam2
