#pragma once

#include <optional>

#include "aten/layers.hpp"
#include "vit/architecture.hpp"

namespace editgauge::vit {

/// DINOv3's positions: each head's queries and keys are turned, in pairs of channels, by angles that a patch's place
/// gives. The class token and the registers are not turned.
class Rotation {
 public:
  Rotation(const Architecture& architecture, const aten::Placement& placement);

  /// On [images, tokens, channels].
  at::Tensor operator()(const at::Tensor& tokens) const;

 private:
  at::Tensor cosines_;  ///< [tokens, 1, 1, head width / 2]
  at::Tensor sines_;    ///< [tokens, 1, 2, head width / 2], with the first half negated
};

/// A pre-norm transformer block on [images, tokens, channels].
class Block {
 public:
  Block(const aten::Weights& weights, const Architecture& architecture);

  void operator()(aten::Residual& tokens, const std::optional<Rotation>& rotation) const;
  [[nodiscard]] at::Tensor keys(aten::Residual& tokens) const { return qkv_(tokens.normed(norm1_)).chunk(3, -1)[1]; }

 private:
  std::shared_ptr<const aten::Operators> operators_;
  Architecture architecture_;
  aten::LayerNorm norm1_;
  aten::Linear qkv_;
  aten::Linear projection_;  ///< with the layer scale folded in, as is `down_`
  aten::LayerNorm norm2_;
  std::vector<aten::Linear> up_;  ///< the gate comes first, if there is one
  aten::Linear down_;
};

/// With a bias of zeros if the checkpoint has none. A convolution's weight is read as for Affine::from_convolution.
aten::Affine read_affine(const aten::Weights& layer, const std::vector<std::int64_t>& shape);

}  // namespace editgauge::vit
