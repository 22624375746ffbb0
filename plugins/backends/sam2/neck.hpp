#pragma once

#include "sam2/hiera.hpp"
#include "sam_common/mask_decoder.hpp"

namespace editgauge::sam2 {

/// The feature pyramid, with the decoder's own projections of its two fine levels folded in.
class Neck {
 public:
  /// `model` is the checkpoint's root, since the folded weights come from three parts of it.
  Neck(const aten::Weights& model, const Architecture& architecture, std::int64_t channels);

  sam_common::ImageFeatures operator()(const StageOutputs& stages) const;

 private:
  std::vector<aten::Linear> laterals_;  ///< finest first
};

}  // namespace editgauge::sam2
