#pragma once

#include <vector>

#include "sam_common/design.hpp"
#include "sam_common/two_way_transformer.hpp"

namespace editgauge::sam_common {

/// The first is the answer to an unambiguous prompt. The other three are the candidates for an ambiguous one.
constexpr std::int64_t mask_count = 4;

/// All that the decoder needs of an image, as [tokens, channels] in Morton order. In the published sizes: 64x64 of 256,
/// and for SAM 2 also 128x128 of 64 and 256x256 of 32.
using ImageFeatures = aten::Tensors;

struct DecodedMasks {
  at::Tensor logits;  ///< [prompts, masks, side * side], row by row
  at::Tensor scores;  ///< [prompts, masks], in fp32
};

class MaskDecoder {
 public:
  MaskDecoder(const aten::Weights& weights, const Design& design);

  /// The last three come from the PromptEncoder.
  DecodedMasks operator()(const ImageFeatures& image, const at::Tensor& sparse, const at::Tensor& dense,
                          const at::Tensor& grid_positions) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  Design design_;
  at::Tensor output_tokens_;  ///< in SAM 2 the object's; the scores'; then one for each mask
  TwoWayTransformer transformer_;
  aten::Linear double_once_;
  aten::LayerNorm norm_;
  aten::Linear double_twice_;
  std::vector<aten::Mlp> mask_heads_;
  aten::Mlp score_head_;
  at::Tensor to_rows_;
};

}  // namespace editgauge::sam_common
