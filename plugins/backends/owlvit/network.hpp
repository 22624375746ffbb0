#pragma once

#include <editgauge/detector.hpp>
#include <mutex>
#include <unordered_map>

#include "aten/batched_encoder.hpp"
#include "vit/clip_tokenizer.hpp"
#include "vit/towers.hpp"
#include "vit/two_towers.hpp"

namespace editgauge::owlvit {

/// OWL-ViT (Minderer et al. 2022). Each patch of the image proposes one box, and a vector to compare with a phrase's.
class OwlVit final : public Detector {
 public:
  static constexpr vit::Family family = vit::Family::owlvit;
  static constexpr const char* prefix = "owlvit.";
  static bool may_stay_unread(const std::string& tensor);

  OwlVit(const aten::Weights& weights, const vit::TwoTowers& towers, std::shared_ptr<aten::DeviceThread> thread);

  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override;
  [[nodiscard]] std::vector<std::vector<ScoredBox>> detect(const Embedding& image, std::span<const std::string> phrases,
                                                           float least_score) const override;

 private:
  /// Gives each patch's class vector with its shift and its scale, and its box.
  [[nodiscard]] aten::Tensors forward(const at::Tensor& pixels) const;
  /// Of unit length, a row each.
  [[nodiscard]] std::vector<cv::Mat1f> vectors_of(std::span<const std::string> phrases) const;

  std::shared_ptr<aten::DeviceThread> thread_;
  vit::ImageTower image_tower_;
  aten::LayerNorm merged_norm_;
  aten::Linear class_head_;
  aten::Linear shift_and_scale_;
  std::vector<aten::Linear> box_head_;
  at::Tensor box_priors_;
  vit::ClipTokenizer tokenizer_;
  vit::TextTower text_tower_;
  mutable std::mutex phrases_mutex_;
  mutable std::unordered_map<std::string, cv::Mat1f> known_phrases_;
  mutable aten::BatchedEncoder encoder_;
};

}  // namespace editgauge::owlvit
