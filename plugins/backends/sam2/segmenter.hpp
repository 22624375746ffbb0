#pragma once

#include "sam2/neck.hpp"
#include "sam_common/segmenter.hpp"

namespace editgauge::sam2 {

class Sam2Segmenter final : public sam_common::SamSegmenter {
 public:
  /// Call it on `thread`.
  Sam2Segmenter(const aten::Weights& weights, const Architecture& architecture,
                std::shared_ptr<aten::DeviceThread> thread)
      : SamSegmenter(
            weights, {sam_common::Generation::second, architecture.image_size, channels_of(weights)},
            [trunk = Hiera(weights / "vision_encoder.backbone", architecture),
             neck = Neck(weights, architecture, channels_of(weights))](const at::Tensor& pixels) {
              return neck(trunk(pixels));
            },
            std::move(thread)) {}

 private:
  static std::int64_t channels_of(const aten::Weights& weights) {
    return weights.length("vision_encoder.neck.convs.0.weight", 0);
  }
};

}  // namespace editgauge::sam2
