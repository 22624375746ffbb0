#pragma once

#include <editgauge/segmenter.hpp>
#include <memory>

#include "aten/batched_encoder.hpp"
#include "sam2/mask_decoder.hpp"
#include "sam2/prompt_encoder.hpp"

namespace editgauge::sam2 {

/// SAM 2 on still images, as Meta's SAM2ImagePredictor runs it.
class Sam2Segmenter final : public Segmenter {
 public:
  /// Call it on `thread`.
  Sam2Segmenter(const aten::Weights& weights, const Architecture& architecture,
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
  [[nodiscard]] aten::Tensors run_encoder(const at::Tensor& pixels) const;
  [[nodiscard]] aten::Tensors run_decoder(const aten::Tensors& inputs) const;
  void make_room() const;

  std::shared_ptr<aten::DeviceThread> thread_;
  aten::Placement placement_;
  std::int64_t image_size_;
  int logits_side_;
  std::int64_t channels_;
  Hiera trunk_;
  Neck neck_;
  PromptEncoder prompt_encoder_;
  MaskDecoder mask_decoder_;

  mutable aten::BatchedEncoder encoder_;
  mutable aten::Replayer decoder_;
  mutable aten::BatchLimit prompt_limit_;
};

}  // namespace editgauge::sam2
