#pragma once

#include <editgauge/embedder.hpp>

#include "aten/batched_encoder.hpp"
#include "vit/block.hpp"

namespace editgauge::vit {

/// DINOv2 (Oquab et al. 2023), DINOv3 (Siméoni et al. 2025) and CLIP's vision tower (Radford et al. 2021).
class VisionTransformer final : public Embedder {
 public:
  /// Call it on `thread`.
  VisionTransformer(const aten::Weights& weights, const Architecture& architecture,
                    std::shared_ptr<aten::DeviceThread> thread);

  [[nodiscard]] EmbedderInput input() const override;
  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override;
  [[nodiscard]] ImageTokens tokens(const Embedding& image) const override;

 private:
  /// Gives [images, tokens, channels], and then any projection of the class tokens.
  [[nodiscard]] aten::Tensors forward(const at::Tensor& pixels) const;

  std::shared_ptr<aten::DeviceThread> thread_;
  Architecture architecture_;
  aten::Linear patches_;
  at::Tensor first_tokens_;  ///< the class token with its position, and the registers
  at::Tensor positions_;     ///< the patches'; undefined if they are rotated instead
  std::optional<Rotation> rotation_;
  std::optional<aten::LayerNorm> first_norm_;
  std::vector<Block> blocks_;
  aten::LayerNorm last_norm_;
  std::optional<aten::Linear> projection_;
  mutable aten::BatchedEncoder encoder_;
};

}  // namespace editgauge::vit
