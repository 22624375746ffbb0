#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <editgauge/stage.hpp>
#include <opencv2/core.hpp>

namespace editgauge {
namespace {

std::optional<std::string> defect_of(const Prompt& prompt, cv::Size image, const SegmenterAbilities& able) {
  if (prompt.box && !able.boxes) return "the segmenter takes no boxes";
  if (!prompt.clicks.empty() && !able.clicks) return "the segmenter takes no points";
  if (!prompt.earlier_logits.empty() && !able.earlier_logits) return "the segmenter takes no earlier mask";
  if (!prompt.text.empty() && !able.text) return "the segmenter takes no text";
  if (!prompt.box && prompt.clicks.empty() && prompt.earlier_logits.empty() && prompt.text.empty()) {
    return "the prompt is empty";
  }
  for (const auto& [point, positive] : prompt.clicks) {
    const bool inside = point.x >= 0 && point.x <= image.width && point.y >= 0 && point.y <= image.height;
    if (!inside) return fmt::format("a point lies outside the {}x{} image", image.width, image.height);
  }
  return prompt.box ? prompt.box->defect(image) : std::nullopt;
}

/// NaN is not above zero, so unchecked it would pass for an empty mask, and two of those for a perfect match.
Segmentation checked(Segmentation answer, cv::Size image) {
  answer.image_size = image;
  const bool finite = std::ranges::all_of(answer.candidates, [](const Candidate& candidate) {
    return std::isfinite(candidate.score) && cv::checkRange(candidate.logits);
  });
  if (!finite) return {.failure = "the model's output is not finite"};
  if (!answer && answer.failure.empty()) answer.failure = "the segmenter gave no mask";
  return answer;
}

/// Null if the model failed on a sound box, which it might not do another time.
Json memo_of(const std::vector<BestMask>& masks, std::span<const Box> boxes, cv::Size image) {
  Json memo = Json::array();
  for (const auto& [found, failure] : masks) {
    if (!found && !boxes[memo.size()].defect(image)) return nullptr;
    memo.push_back(found ? Json::array({found->mask.area, found->mask.counts, found->scores, found->chosen})
                         : Json(failure));
  }
  return memo;
}

std::vector<BestMask> masks_from(const Json& memo, cv::Size image) {
  std::vector<BestMask> masks;
  for (const Json& kept : memo) {
    if (kept.is_string()) {
      masks.push_back({.failure = kept.get<std::string>()});
    } else {
      masks.push_back(
          {.found = MaskEvidence{.mask = {image, kept.at(0), kept.at(1)}, .scores = kept.at(2), .chosen = kept.at(3)}});
    }
  }
  return masks;
}

std::optional<Mask> best_mask_of(const std::vector<Segmentation>& answers) {
  return answers.front() ? std::optional(answers.front().best_mask()) : std::nullopt;
}

}  // namespace

SamSegmentationMixin::SamSegmentationMixin(const Options& options, Context& context)
    : context_(context), segmenter_(context.model<Segmenter>(options)) {}

std::vector<Segmentation> SamSegmentationMixin::segment(const Image& image, std::span<const Prompt> prompts) const {
  const SegmenterAbilities able = abilities();
  std::vector<Segmentation> answers(prompts.size());
  std::vector<Prompt> sound;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    if (auto defect = defect_of(prompts[i], image.size(), able)) {
      answers[i].failure = std::move(*defect);
    } else {
      sound.push_back(prompts[i]);
      places.push_back(i);
    }
  }
  if (sound.empty()) return answers;

  const Stage stage("prompt");
  std::vector<Segmentation> found = segmenter_->segment(*segmenter_.embedding(image), sound);
  if (found.size() != sound.size()) {
    throw Error("the segmenter gave {} answers to {} prompts", found.size(), sound.size());
  }
  for (std::size_t i = 0; i < found.size(); ++i) answers[places[i]] = checked(std::move(found[i]), image.size());
  return answers;
}

std::vector<Segmentation> SamSegmentationMixin::segment_boxes(const Image& image, std::span<const Box> boxes) const {
  std::vector<Prompt> prompts;
  for (const Box& box : boxes) prompts.push_back({.box = box});
  return segment(image, prompts);
}

std::vector<BestMask> SamSegmentationMixin::best_masks(const Image& image, std::span<const Box> boxes) const {
  std::vector<Prompt> prompts;
  for (const Box& box : boxes) prompts.push_back({.box = box, .masks_within = 0});
  std::vector<BestMask> masks;
  for (const Segmentation& answer : segment(image, prompts)) {
    BestMask& best = masks.emplace_back(BestMask{.failure = answer.failure});
    if (answer) best.found = {.mask = encode(answer.best_mask()), .scores = answer.scores(), .chosen = answer.best()};
  }
  return masks;
}

std::vector<BestMask> SamSegmentationMixin::remembered_best_masks(const Image& image,
                                                                  std::span<const Box> boxes) const {
  // All the boxes under one key: decoded in other company, a box's logits could differ in their last bits.
  std::string key = "best masks " + image.digest();
  for (const auto& [x1, y1, x2, y2] : boxes) key += fmt::format(" {},{},{},{}", x1, y1, x2, y2);

  std::optional<std::vector<BestMask>> computed;
  const Json kept =
      context_.memo(key, [&] { return memo_of(computed.emplace(best_masks(image, boxes)), boxes, image.size()); });
  return computed ? std::move(*computed) : masks_from(kept, image.size());
}

std::optional<Mask> SamSegmentationMixin::best_mask_in_bbox(const Image& image, const Box& box) const {
  return best_mask_of(segment_boxes(image, {&box, 1}));
}

std::optional<Mask> SamSegmentationMixin::best_mask_at_points(const Image& image, std::vector<Click> clicks) const {
  const Prompt prompt{.clicks = std::move(clicks)};
  return best_mask_of(segment(image, {&prompt, 1}));
}

std::optional<Image> SamSegmentationMixin::isolate_subject(const Image& image, const Box& box,
                                                           const cv::Vec3b& background) const {
  const cv::Rect crop = box.pixels(image.size());
  const std::optional<Mask> mask = crop.empty() ? std::nullopt : best_mask_in_bbox(image, box);
  if (!mask) return std::nullopt;

  const int side = std::max(crop.width, crop.height);
  const cv::Mat3b square(side, side, background);
  const cv::Rect centre(cv::Point((side - crop.width) / 2, (side - crop.height) / 2), crop.size());
  image.rgb()(crop).copyTo(square(centre), mask->pixels()(crop));
  return Image::from_rgb(square);
}

cv::Mat SamSegmentationMixin::features(const Image& image) const {
  return abilities().features ? segmenter_->features(*segmenter_.embedding(image)) : cv::Mat();
}

SegmenterAbilities SamSegmentationMixin::abilities() const { return segmenter_->abilities(); }

}  // namespace editgauge
