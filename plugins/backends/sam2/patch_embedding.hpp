#pragma once

#include "aten/layers.hpp"
#include "sam2/architecture.hpp"

namespace editgauge::sam2 {

/// Hiera's first layer: a 7x7 convolution of stride 4, as a matrix product, and the tokens' positions.
class PatchEmbedding {
 public:
  PatchEmbedding(const aten::Weights& trunk, const Architecture& architecture);

  /// [images, side, side, 3] -> [images * tokens, width], each image's in Morton order
  at::Tensor operator()(const at::Tensor& pixels) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  aten::Linear projection_;
  at::Tensor positions_;
};

}  // namespace editgauge::sam2
