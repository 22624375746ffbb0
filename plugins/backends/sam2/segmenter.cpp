#include "sam2/segmenter.hpp"

#include <fmt/format.h>

#include <functional>
#include <map>

#include "sam2/answers.hpp"

namespace editgauge::sam2 {
namespace {

struct Sam2Embedding final : Embedding {
  Sam2Embedding(ImageFeatures maps, cv::Size size) : features(std::move(maps)), image_size(size) {}

  [[nodiscard]] std::size_t bytes() const override {
    return features.coarse.nbytes() + features.middle.nbytes() + features.fine.nbytes();
  }

  ImageFeatures features;
  cv::Size image_size;
};

}  // namespace

Sam2Segmenter::Sam2Segmenter(const aten::Weights& weights, const Architecture& architecture,
                             std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      placement_(weights.placement()),
      image_size_(architecture.image_size),
      logits_side_(static_cast<int>(image_size_ / patch_stride)),
      channels_(weights.length("vision_encoder.neck.convs.0.weight", 0)),
      trunk_(weights / "vision_encoder.backbone", architecture),
      neck_(weights, architecture, channels_),
      prompt_encoder_(weights, architecture, channels_),
      mask_decoder_(weights / "mask_decoder", architecture, channels_),
      encoder_(*thread_, placement_, {placement_, image_size_, aten::imagenet_colours},
               std::bind_front(&Sam2Segmenter::run_encoder, this), [this] { make_room(); }),
      decoder_(placement_, std::bind_front(&Sam2Segmenter::run_decoder, this)),
      prompt_limit_(placement_.prompts_a_batch, "prompts", placement_.warn, [this] { make_room(); }) {}

SegmenterAbilities Sam2Segmenter::abilities() const {
  return {.boxes = true, .clicks = true, .earlier_logits = true, .features = true};
}

void Sam2Segmenter::make_room() const {
  encoder_.forget_recordings();
  decoder_.forget();
}

aten::Tensors Sam2Segmenter::run_encoder(const at::Tensor& pixels) const {
  const auto [coarse, middle, fine] = neck_(trunk_(pixels));
  return {coarse, middle, fine};
}

std::shared_ptr<const Embedding> Sam2Segmenter::encode(const Image& image) const {
  const aten::Tensors maps = encoder_(image);
  return std::make_shared<Sam2Embedding>(ImageFeatures{maps[0], maps[1], maps[2]}, image.size());
}

aten::Tensors Sam2Segmenter::run_decoder(const aten::Tensors& inputs) const {
  const PromptTensors prompts{inputs[3], inputs[4], inputs[5]};
  const auto [logits, scores] = mask_decoder_({inputs[0], inputs[1], inputs[2]}, prompt_encoder_.sparse(prompts),
                                              prompt_encoder_.dense(prompts), prompt_encoder_.grid_positions());
  return {logits, scores};
}

std::vector<Segmentation> Sam2Segmenter::decode_batch(const ImageFeatures& features, cv::Size image,
                                                      PromptBatch prompts) const {
  const Stage stage("prompt");
  std::vector<const Prompt*> padded(prompts.begin(), prompts.end());
  padded.resize(decoder_.bucket_for(prompts.size()), prompts.back());
  const auto [points, labels, logits] = prompt_encoder_.upload(padded, image);
  const aten::Tensors decoded = decoder_({features.coarse, features.middle, features.fine, points, labels, logits});
  placement_.settle_for_profile();
  const Stage finishing("finish masks");
  return answers_to(prompts, {decoded[0], decoded[1]}, image);
}

std::vector<Segmentation> Sam2Segmenter::segment(const Embedding& image, std::span<const Prompt> prompts) const {
  const auto& embedding = dynamic_cast<const Sam2Embedding&>(image);
  std::vector<Segmentation> answers(prompts.size());
  std::map<PromptForm, std::vector<const Prompt*>> by_form;
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    const cv::Mat1f& earlier = prompts[i].earlier_logits;
    if (earlier.empty() || earlier.size() == cv::Size(logits_side_, logits_side_)) {
      by_form[PromptForm(prompts[i])].push_back(&prompts[i]);
    } else {
      answers[i].failure = fmt::format("earlier logits must be {0}x{0}, as this model gives them", logits_side_);
    }
  }
  const auto decode_all = [&](PromptBatch alike) {
    prompt_limit_.in_batches(alike.size(), [&](std::size_t first, std::size_t count) {
      for (Segmentation& answer : decode_batch(embedding.features, embedding.image_size, alike.subspan(first, count)))
        answers[static_cast<std::size_t>(alike[first++] - prompts.data())] = std::move(answer);
    });
  };
  for (const auto& entry : by_form) thread_->run([&] { decode_all(entry.second); });
  return answers;
}

cv::Mat Sam2Segmenter::features(const Embedding& image) const {
  const at::Tensor& coarse = dynamic_cast<const Sam2Embedding&>(image).features.coarse;
  const auto side = static_cast<int>(image_size_ / embedding_stride);
  return thread_->run([&] {
    cv::Mat map(std::vector{side, side, static_cast<int>(channels_)}, CV_32F);
    const at::Tensor rows = coarse.index_select(0, aten::MortonOrder(side, placement_.device).to_rows);
    at::from_blob(map.data, rows.sizes(), at::kFloat).copy_(rows);
    return map;
  });
}

}  // namespace editgauge::sam2
