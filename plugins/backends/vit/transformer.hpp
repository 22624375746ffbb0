#pragma once

#include <editgauge/embedder.hpp>

#include "aten/batched_encoder.hpp"
#include "vit/towers.hpp"

namespace editgauge::vit {

/// DINO (Caron et al. 2021), DINOv2 (Oquab et al. 2023), DINOv3 (Siméoni et al. 2025) and CLIP's vision tower (Radford
/// et al. 2021).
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
  ImageTower tower_;
  std::optional<aten::Linear> projection_;
  mutable aten::BatchedEncoder encoder_;
};

}  // namespace editgauge::vit
