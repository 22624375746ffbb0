#pragma once

#include <vector>

#include "sam1/attention.hpp"
#include "sam_common/mask_decoder.hpp"

namespace editgauge::sam1 {

class Block {
 public:
  Block(const aten::Weights& weights, const Architecture& architecture, std::int64_t window_side);

  void operator()(aten::Residual& tokens) const;

 private:
  aten::LayerNorm norm1_;
  WindowAttention attention_;
  aten::Linear projection_;
  aten::LayerNorm norm2_;
  aten::Mlp mlp_;
};

/// SAM 1's image encoder: a plain vision transformer, and a neck of two convolutions.
class Encoder {
 public:
  Encoder(const aten::Weights& weights, const Architecture& architecture);

  /// `pixels` are normalised, [images, image size, image size, 3].
  sam_common::ImageFeatures operator()(const at::Tensor& pixels) const;

 private:
  std::int64_t grid_side_;
  aten::Linear patches_;
  at::Tensor positions_;
  std::vector<Block> blocks_;
  aten::Linear narrow_;
  aten::LayerNorm norm1_;
  aten::Linear blend_;  ///< 3x3
  aten::LayerNorm norm2_;
};

}  // namespace editgauge::sam1
