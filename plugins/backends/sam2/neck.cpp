#include "sam2/neck.hpp"

namespace editgauge::sam2 {

using aten::Affine;

Neck::Neck(const aten::Weights& model, const Architecture& architecture, std::int64_t channels) {
  std::array<Affine, stage_count> levels;
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    const auto coarsest_first = static_cast<std::int64_t>(stage_count - 1 - stage);
    levels.at(stage) = Affine::from_convolution(model / "vision_encoder.neck.convs" / coarsest_first,
                                                architecture.width << stage, channels);
  }
  // Nothing is added to the two fine levels between their two 1x1 convolutions.
  levels[0] = levels[0].followed_by(Affine::from_convolution(model / "mask_decoder.conv_s0", channels, channels / 8));
  levels[1] = levels[1].followed_by(Affine::from_convolution(model / "mask_decoder.conv_s1", channels, channels / 4));
  // A still image is a video's first frame, which is marked as having no memory.
  levels[2].bias += model.read("no_memory_embedding", {1, 1, channels}).flatten();
  for (const Affine& level : levels) laterals_.emplace_back(level, model.placement());
}

sam_common::ImageFeatures Neck::operator()(const StageOutputs& stages) const {
  const at::Tensor coarse = laterals_[2](stages[2]);
  // Nearest-neighbour upsampling: each token of the last stage covers four in a row.
  coarse.unflatten(0, {-1, 4}).add_(laterals_[3](stages[3]).unsqueeze(1));
  return {coarse, laterals_[1](stages[1]), laterals_[0](stages[0])};
}

}  // namespace editgauge::sam2
