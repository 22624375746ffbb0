#pragma once

#include "sam2/hiera.hpp"

namespace editgauge::sam2 {

/// All that the decoder needs of images, as [images * tokens, channels] in Morton order. The published sizes are in
/// brackets.
struct ImageFeatures {
  at::Tensor coarse;  ///< 64x64 of 256
  at::Tensor middle;  ///< 128x128 of 64
  at::Tensor fine;    ///< 256x256 of 32
};

/// The feature pyramid, with the decoder's own projections of its two fine levels folded in.
class Neck {
 public:
  /// `model` is the checkpoint's root, since the folded weights come from three parts of it.
  Neck(const aten::Weights& model, const Architecture& architecture, std::int64_t channels);

  ImageFeatures operator()(const StageOutputs& stages) const;

 private:
  std::vector<aten::Linear> laterals_;  ///< finest first
};

}  // namespace editgauge::sam2
