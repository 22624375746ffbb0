#pragma once

#include <editgauge/segmenter.hpp>
#include <memory>

#include "aten/batched_encoder.hpp"
#include "sam_common/mask_decoder.hpp"
#include "sam_common/prompt_encoder.hpp"

namespace editgauge::sam_common {

/// A SAM on still images, as Meta's predictors run it. A back end derives from it to supply the image encoder.
class SamSegmenter : public Segmenter {
 public:
  /// Call it on `thread`. `network` gives the ImageFeatures of a batch.
  SamSegmenter(const aten::Weights& weights, const Design& design, aten::BatchedEncoder::Network network,
               std::shared_ptr<aten::DeviceThread> thread);

  [[nodiscard]] SegmenterAbilities abilities() const override;
  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override;
  [[nodiscard]] std::vector<Segmentation> segment(const Embedding& image,
                                                  std::span<const Prompt> prompts) const override;
  [[nodiscard]] cv::Mat features(const Embedding& image) const override;

 private:
  // These run on the device's thread.
  [[nodiscard]] std::vector<Segmentation> decode_batch(const ImageFeatures& features, cv::Size image,
                                                       PromptBatch prompts) const;
  [[nodiscard]] aten::Tensors run_decoder(const aten::Tensors& inputs) const;

  std::shared_ptr<aten::DeviceThread> thread_;
  aten::Placement placement_;
  Design design_;
  PromptEncoder prompt_encoder_;
  MaskDecoder mask_decoder_;

  mutable aten::BatchedEncoder encoder_;
  mutable aten::Replayer decoder_;
  mutable aten::BatchLimit prompt_limit_;
};

}  // namespace editgauge::sam_common
