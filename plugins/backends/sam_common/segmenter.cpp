#include "sam_common/segmenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "sam_common/answers.hpp"

namespace editgauge::sam_common {
namespace {

struct SamEmbedding final : Embedding {
  SamEmbedding(ImageFeatures maps, cv::Size size) : features(std::move(maps)), image_size(size) {}

  [[nodiscard]] std::size_t bytes() const override {
    std::size_t total = 0;
    for (const at::Tensor& level : features) total += level.nbytes();
    return total;
  }

  ImageFeatures features;
  cv::Size image_size;
};

}  // namespace

SamSegmenter::SamSegmenter(const aten::Weights& weights, const Design& design, aten::BatchedEncoder::Network network,
                           std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      placement_(weights.placement()),
      design_(design),
      prompt_encoder_(weights, design),
      mask_decoder_(weights / "mask_decoder", design),
      encoder_(*thread_, placement_,
               {placement_, design.image_size, aten::imagenet_colours,
                design.is_first() ? aten::Fit::pad : aten::Fit::stretch},
               std::move(network)),
      decoder_(placement_, std::bind_front(&SamSegmenter::run_decoder, this)),
      prompt_limit_(placement_.prompts_a_batch, "prompts", placement_.warn) {}

SegmenterAbilities SamSegmenter::abilities() const {
  return {.boxes = true, .clicks = true, .earlier_logits = true, .features = true};
}

std::shared_ptr<const Embedding> SamSegmenter::encode(const Image& image) const {
  // SAM 1 resizes the 8-bit image, with Pillow.
  const Image input = design_.is_first() ? image.resized(design_.shown(image.size()), Filter::bilinear) : image;
  return std::make_shared<SamEmbedding>(encoder_(input), image.size());
}

aten::Tensors SamSegmenter::run_decoder(const aten::Tensors& inputs) const {
  const PromptTensors prompts{inputs[0], inputs[1], inputs[2]};
  const auto [logits, scores] = mask_decoder_({inputs.begin() + 3, inputs.end()}, prompt_encoder_.sparse(prompts),
                                              prompt_encoder_.dense(prompts), prompt_encoder_.grid_positions());
  return {logits, scores};
}

std::vector<Segmentation> SamSegmenter::decode_batch(const ImageFeatures& features, cv::Size image,
                                                     PromptBatch prompts) const {
  const Stage stage("prompt");
  std::vector<const Prompt*> padded(prompts.begin(), prompts.end());
  padded.resize(decoder_.bucket_for(prompts.size()), prompts.back());
  const auto [points, labels, logits] = prompt_encoder_.upload(padded, image);
  aten::Tensors inputs{points, labels, logits};
  inputs.insert(inputs.end(), features.begin(), features.end());
  const aten::Tensors decoded = decoder_(inputs);
  placement_.settle_for_profile();
  const Stage finishing("finish masks");
  return answers_to(prompts, {decoded[0], decoded[1]}, image, design_);
}

std::vector<Segmentation> SamSegmenter::segment(const Embedding& image, std::span<const Prompt> prompts) const {
  const auto& embedding = dynamic_cast<const SamEmbedding&>(image);
  std::vector<Segmentation> answers(prompts.size());
  const auto logits_side = static_cast<int>(design_.image_size / logits_stride);
  std::map<PromptForm, std::vector<const Prompt*>> by_form;
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    const cv::Mat1f& earlier = prompts[i].earlier_logits;
    if (earlier.empty() || earlier.size() == cv::Size(logits_side, logits_side)) {
      by_form[PromptForm(prompts[i], design_)].push_back(&prompts[i]);
    } else {
      answers[i].failure = fmt::format("earlier logits must be {0}x{0}, as this model gives them", logits_side);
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

cv::Mat SamSegmenter::features(const Embedding& image) const {
  const auto& embedding = dynamic_cast<const SamEmbedding&>(image);
  const std::int64_t side = design_.image_size / embedding_stride;
  // Without SAM 1's padding, to the nearest cell.
  const auto cells = [](int pixels) { return std::max(1, cvRound(1.0 * pixels / embedding_stride)); };
  const cv::Size shown = design_.shown(embedding.image_size);
  const cv::Size grid(cells(shown.width), cells(shown.height));
  return thread_->run([&] {
    cv::Mat map(std::vector{grid.height, grid.width, static_cast<int>(design_.channels)}, CV_32F);
    const at::Tensor rows = embedding.features.front()
                                .index_select(0, aten::MortonOrder(side, placement_.device).to_rows)
                                .view({side, side, -1})
                                .narrow(0, 0, grid.height)
                                .narrow(1, 0, grid.width);
    at::from_blob(map.data, rows.sizes(), at::kFloat).copy_(rows);
    return map;
  });
}

}  // namespace editgauge::sam_common
