#pragma once

#include <vector>

#include "sam2/neck.hpp"
#include "sam2/two_way_transformer.hpp"

namespace editgauge::sam2 {

/// The first is the answer to an unambiguous prompt. The other three are the candidates for an ambiguous one.
constexpr std::int64_t mask_count = 4;

struct DecodedMasks {
  at::Tensor logits;  ///< [prompts, masks, side * side], row by row
  at::Tensor scores;  ///< [prompts, masks], in fp32
};

class MaskDecoder {
 public:
  MaskDecoder(const aten::Weights& weights, const Architecture& architecture, std::int64_t channels);

  /// The last three come from the PromptEncoder.
  DecodedMasks operator()(const ImageFeatures& image, const at::Tensor& sparse, const at::Tensor& dense,
                          const at::Tensor& grid_positions) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  at::Tensor output_tokens_;  ///< the object's, the scores', then one for each mask
  TwoWayTransformer transformer_;
  aten::Linear double_once_;
  aten::LayerNorm norm_;
  aten::Linear double_twice_;
  std::vector<aten::Mlp> mask_heads_;
  aten::Mlp score_head_;
  at::Tensor to_rows_;
};

}  // namespace editgauge::sam2
