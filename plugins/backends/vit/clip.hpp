#pragma once

#include <editgauge/image_text_model.hpp>

#include "vit/clip_tokenizer.hpp"
#include "vit/transformer.hpp"

namespace editgauge::vit {

/// Both of CLIP's towers (Radford et al. 2021).
class Clip final : public ImageTextModel {
 public:
  struct Design {
    const ModelRequest& request;
    Architecture image;
    Architecture text;
  };

  /// `weights` are named for the image tower. Call it on `thread`.
  Clip(const aten::Weights& weights, const Design& design, std::shared_ptr<aten::DeviceThread> thread);

  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override;
  [[nodiscard]] cv::Mat1f image_vector(const Embedding& image) const override {
    return images_.tokens(image).projected;
  }
  [[nodiscard]] cv::Mat1f text_vectors(std::span<const std::string> texts) const override;
  [[nodiscard]] TokenIds token_ids(const std::string& text) const override {
    return tokenizer_(text, texts_.most_tokens());
  }
  [[nodiscard]] double match_probability(double cosine) const override;

 private:
  std::shared_ptr<aten::DeviceThread> thread_;
  VisionTransformer images_;
  ClipTokenizer tokenizer_;
  TextTower texts_;
};

}  // namespace editgauge::vit
