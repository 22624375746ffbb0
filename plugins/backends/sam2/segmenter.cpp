#include "sam2/segmenter.hpp"

#include <fmt/format.h>

#include <map>
#include <opencv2/core.hpp>

namespace editgauge::sam2 {
namespace {

/// Each prompt in a batch takes about 30 MB.
constexpr std::size_t largest_batch = 8;

// A lone mask is trusted if moving its threshold by `stability_margin` leaves most of it as it is.
constexpr double stability_margin = 0.05;
constexpr double least_stability = 0.98;

struct Sam2Embedding final : Embedding {
  Sam2Embedding(ImageFeatures maps, cv::Size size) : features(std::move(maps)), image_size(size) {}

  [[nodiscard]] std::size_t bytes() const override {
    return features.coarse.nbytes() + features.middle.nbytes() + features.fine.nbytes();
  }

  ImageFeatures features;
  cv::Size image_size;
};

void copy_into(const cv::Mat& destination, const at::Tensor& source) {
  at::from_blob(destination.data, source.sizes(), at::kFloat).copy_(source);
}

bool is_stable(const cv::Mat1f& logits) {
  return cv::countNonZero(logits > stability_margin) >= least_stability * cv::countNonZero(logits > -stability_margin);
}

Segmentation choose_candidates(std::vector<Candidate> masks, bool one_mask) {
  Segmentation answer{.candidates = {masks.begin() + 1, masks.end()}};
  if (one_mask)
    answer.candidates = {is_stable(masks.front().logits) ? masks.front() : answer.candidates[answer.best()]};
  return answer;
}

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
      mask_decoder_(weights / "mask_decoder", architecture, channels_) {}

SegmenterAbilities Sam2Segmenter::abilities() const {
  return {.boxes = true, .clicks = true, .earlier_logits = true, .features = true};
}

at::Tensor Sam2Segmenter::preprocess(const Image& image) const {
  const cv::Mat3b& rgb = image.rgb();
  const at::Tensor bytes = at::from_blob(rgb.data, {1, rgb.rows, rgb.cols, 3}, at::kByte).to(placement_.device);
  // Floats first and then the resize, as Meta does it. The other order moves scores in the third decimal.
  const at::Tensor unit = bytes.permute({0, 3, 1, 2}).to(at::kFloat).div_(255);
  const at::Tensor stretched = at::_upsample_bilinear2d_aa(unit, {image_size_, image_size_}, false);
  const auto per_channel = [&](std::initializer_list<float> values) {
    return at::tensor(values).to(placement_.device).view({3, 1, 1});
  };
  // ImageNet's mean and deviation
  return stretched.sub_(per_channel({0.485F, 0.456F, 0.406F}))
      .div_(per_channel({0.229F, 0.224F, 0.225F}))
      .to(placement_.type);
}

std::shared_ptr<const Embedding> Sam2Segmenter::encode(const Image& image) const {
  return thread_->run([&] { return std::make_shared<Sam2Embedding>(neck_(trunk_(preprocess(image))), image.size()); });
}

std::vector<Segmentation> Sam2Segmenter::decode(const ImageFeatures& features, cv::Size image,
                                                PromptBatch prompts) const {
  const DecodedMasks decoded = mask_decoder_(features, prompt_encoder_.sparse(prompts, image),
                                             prompt_encoder_.dense(prompts), prompt_encoder_.grid_positions());
  const at::Tensor logits = decoded.logits.cpu();
  const at::Tensor scores = decoded.scores.cpu();

  std::vector<Segmentation> answers;
  for (const Prompt* prompt : prompts) {
    const std::int64_t index = std::ssize(answers);
    std::vector<Candidate> masks;
    for (std::int64_t mask = 0; mask < mask_count; ++mask) {
      masks.push_back({scores[index][mask].item<float>(), cv::Mat1f(logits_side_, logits_side_)});
      copy_into(masks.back().logits, logits[index][mask]);
    }
    answers.push_back(choose_candidates(std::move(masks), prompt->one_mask));
  }
  return answers;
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
  for (const auto& [form, alike] : by_form) {
    for (std::size_t first = 0; first < alike.size(); first += largest_batch) {
      const PromptBatch batch = PromptBatch(alike).subspan(first, std::min(largest_batch, alike.size() - first));
      std::vector<Segmentation> found =
          thread_->run([&] { return decode(embedding.features, embedding.image_size, batch); });
      for (std::size_t i = 0; i < batch.size(); ++i)
        answers[static_cast<std::size_t>(batch[i] - prompts.data())] = std::move(found[i]);
    }
  }
  return answers;
}

cv::Mat Sam2Segmenter::features(const Embedding& image) const {
  const at::Tensor& coarse = dynamic_cast<const Sam2Embedding&>(image).features.coarse;
  const auto side = static_cast<int>(image_size_ / embedding_stride);
  return thread_->run([&] {
    cv::Mat map(std::vector{side, side, static_cast<int>(channels_)}, CV_32F);
    copy_into(map, coarse.index_select(0, aten::MortonOrder(side, placement_.device).to_rows));
    return map;
  });
}

}  // namespace editgauge::sam2
