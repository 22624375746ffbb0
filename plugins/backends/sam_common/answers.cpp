#include "sam_common/answers.hpp"

#include <algorithm>
#include <cmath>

namespace editgauge::sam_common {
namespace {

// SAM 2 trusts a lone mask if moving its threshold by `stability_margin` leaves most of it as it is.
constexpr double stability_margin = 0.05;
constexpr double least_stability = 0.98;

/// All that the choice among one prompt's masks depends on.
struct Verdict {
  std::array<float, mask_count> scores;
  float sum;  ///< of the logits, which is finite only if they all are
  float is_stable;
};

std::vector<Verdict> verdicts_of(const DecodedMasks& decoded, bool with_stability) {
  const at::Tensor sum = decoded.logits.flatten(1).sum(1, true, at::kFloat);
  at::Tensor is_stable = at::zeros_like(sum);
  if (with_stability) {
    const auto area_above = [&](double logit) {
      return decoded.logits.select(1, 0).gt(logit).sum(1, true, at::kDouble);
    };
    is_stable = area_above(stability_margin).ge(least_stability * area_above(-stability_margin)).to(at::kFloat);
  }
  const at::Tensor rows = at::cat({decoded.scores, sum, is_stable}, 1);
  std::vector<Verdict> verdicts(static_cast<std::size_t>(rows.size(0)));
  at::from_blob(verdicts.data(), rows.sizes(), at::kFloat).copy_(rows);
  return verdicts;
}

std::vector<std::size_t> candidates_of(const Verdict& verdict, bool one_mask, const Design& design) {
  if (!one_mask) return {1, 2, 3};
  if (design.is_first() || verdict.is_stable != 0) return {0};
  const auto& scores = verdict.scores;
  return {static_cast<std::size_t>(std::max_element(scores.begin() + 1, scores.end()) - scores.begin())};
}

template <class Element>
cv::Mat_<Element> download(const at::Tensor& map) {
  cv::Mat_<Element> copy(static_cast<int>(map.size(0)), static_cast<int>(map.size(1)));
  at::from_blob(copy.data, map.sizes(), map.scalar_type()).copy_(map);
  return copy;
}

// SAM 1's logits span its padding too. They go to the size of its input, where that is cut off, and then to the
// image's.
cv::Mat1f stretch_without_padding(const cv::Mat1f& logits, cv::Size image, const Design& design) {
  const auto side = static_cast<int>(design.image_size);
  return stretch_bilinear(stretch_bilinear(logits, {side, side})(cv::Rect({}, design.shown(image))), image);
}

/// What Segmentation::mask does, on the device.
Mask finish(const at::Tensor& logits, cv::Size image, const Design& design) {
  at::Tensor map = logits.unsqueeze(0).unsqueeze(0);
  if (design.is_first()) {
    const cv::Size shown = design.shown(image);
    map = at::upsample_bilinear2d(map, {design.image_size, design.image_size}, false);
    map = map.narrow(2, 0, shown.height).narrow(3, 0, shown.width);
  }
  return Mask(download<uchar>(at::upsample_bilinear2d(map, {image.height, image.width}, false)[0][0].gt(0)));
}

Segmentation answer_to(const Prompt& prompt, const Verdict& verdict, const at::Tensor& logits, cv::Size image,
                       const Design& design) {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (!is_finite(verdict.sum) || !std::ranges::all_of(verdict.scores, is_finite)) {
    const bool is_half = logits.scalar_type() == at::kHalf;
    return {.failure = std::string("the model's output is not finite") +
                       (is_half ? ", as when fp16 overflows; set precision to bf16 or fp32" : "")};
  }
  const std::vector<std::size_t> masks = candidates_of(verdict, prompt.one_mask, design);
  Segmentation answer;
  if (design.is_first()) {
    answer.stretch = [design](const cv::Mat1f& small, cv::Size size) {
      return stretch_without_padding(small, size, design);
    };
  }
  for (const std::size_t mask : masks) answer.candidates.push_back({.score = verdict.scores.at(mask)});

  const float best = answer.candidates[answer.best()].score;
  const auto side = static_cast<std::int64_t>(std::sqrt(logits.size(1)));
  for (std::size_t i = 0; i < masks.size(); ++i) {
    Candidate& candidate = answer.candidates[i];
    const auto map = [&] { return logits[static_cast<std::int64_t>(masks[i])].view({side, side}).to(at::kFloat); };
    if (!prompt.masks_within) {
      candidate.logits = download<float>(map());
    } else if (best - candidate.score <= *prompt.masks_within) {
      candidate.mask = finish(map(), image, design);
    }
  }
  return answer;
}

}  // namespace

std::vector<Segmentation> answers_to(PromptBatch prompts, const DecodedMasks& decoded, cv::Size image,
                                     const Design& design) {
  const std::vector<Verdict> verdicts = verdicts_of(decoded, std::ranges::any_of(prompts, &Prompt::one_mask));
  std::vector<Segmentation> answers;
  for (const Prompt* prompt : prompts)
    answers.push_back(answer_to(*prompt, verdicts[answers.size()], decoded.logits[std::ssize(answers)], image, design));
  return answers;
}

}  // namespace editgauge::sam_common
