#pragma once

#include <array>
#include <optional>
#include <vector>

#include "aten/layers.hpp"
#include "sam2/patch_embedding.hpp"
#include "sam2/windows.hpp"

namespace editgauge::sam2 {

struct BlockShape {
  std::int64_t width_in = 0;
  std::int64_t width = 0;  ///< twice `width_in` in a stage's first block, which also pools
  std::int64_t heads = 0;
  std::int64_t grid_side = 0;  ///< of its input
  std::int64_t window_side = 0;
};

/// A transformer block on [images * tokens, channels], each image's in Morton order.
class HieraBlock {
 public:
  HieraBlock(const aten::Weights& weights, const BlockShape& shape);

  aten::Residual operator()(aten::Residual tokens) const;

 private:
  [[nodiscard]] aten::Residual forward_run(aten::Residual tokens) const;

  aten::Placement placement_;
  BlockShape shape_;
  aten::LayerNorm norm1_;
  aten::Linear qkv_;
  aten::Linear projection_;
  aten::LayerNorm norm2_;
  aten::Mlp mlp_;
  std::optional<aten::Linear> widen_;  ///< for the shortcut of a block that pools
  Windows windows_;
};

/// Each stage's output, finest first, as [images * tokens, channels] in Morton order.
using StageOutputs = std::array<at::Tensor, stage_count>;

/// SAM 2's image trunk (Ryali et al. 2023).
class Hiera {
 public:
  Hiera(const aten::Weights& weights, const Architecture& architecture);

  /// `pixels` are normalised, [images, image size, image size, 3].
  StageOutputs operator()(const at::Tensor& pixels) const;

 private:
  PatchEmbedding patches_;
  std::array<std::vector<HieraBlock>, stage_count> stages_;
};

}  // namespace editgauge::sam2
