#pragma once

#include <vector>

#include "aten/layers.hpp"

namespace editgauge::sam_common {

/// The two sides that attend to each other, as [batch, tokens, channels]. While the image's side is still the same for
/// every prompt its batch is 1, and what depends on it alone is computed once.
struct TwoSides {
  at::Tensor prompt;
  at::Tensor image;
};

class ProjectedAttention {
 public:
  ProjectedAttention(const aten::Weights& weights, std::int64_t channels, std::int64_t inner_channels);

  /// Adds `residual`, if it is defined.
  at::Tensor operator()(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                        const at::Tensor& residual) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  aten::Linear query_;
  aten::Linear key_;
  aten::Linear value_;
  aten::Linear output_;
};

class TwoWayBlock {
 public:
  TwoWayBlock(const aten::Weights& weights, std::int64_t channels, bool is_first);

  TwoSides operator()(const TwoSides& input, const TwoSides& positions) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  bool is_first_;
  ProjectedAttention among_prompt_;
  aten::LayerNorm norm1_;
  ProjectedAttention prompt_to_image_;
  aten::LayerNorm norm2_;
  aten::Mlp mlp_;
  aten::LayerNorm norm3_;
  ProjectedAttention image_to_prompt_;
  aten::LayerNorm norm4_;
};

/// The core of the mask decoder (Kirillov et al. 2023, figure 14).
class TwoWayTransformer {
 public:
  TwoWayTransformer(const aten::Weights& weights, std::int64_t channels);

  TwoSides operator()(TwoSides sides, const at::Tensor& image_positions) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  std::vector<TwoWayBlock> blocks_;
  ProjectedAttention prompt_to_image_;
  aten::LayerNorm norm_;
};

}  // namespace editgauge::sam_common
