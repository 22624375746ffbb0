#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <editgauge/shared_cache.hpp>
#include <editgauge/stage.hpp>
#include <opencv2/core.hpp>

#include "api/default_detector.hpp"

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
Segmentation checked(Segmentation answer, const Prompt& prompt, cv::Size image) {
  answer.image_size = image;
  const bool finite = std::ranges::all_of(answer.candidates, [](const Candidate& candidate) {
    return std::isfinite(candidate.score) && cv::checkRange(candidate.logits);
  });
  if (!finite) return {.failure = "the model's output is not finite"};
  if (!answer && answer.failure.empty() && prompt.text.empty()) answer.failure = "the segmenter gave no mask";
  return answer;
}

/// All the boxes under one key: decoded in other company, a box's logits could differ in their last bits.
std::string key_of(const Image& image, std::span<const Box> boxes, Refinement refinement) {
  std::string key = fmt::format("{} masks {}", refinement == Refinement::none ? "best" : "refined", image.digest());
  for (const auto& [x1, y1, x2, y2] : boxes) key += fmt::format(" {},{},{},{}", x1, y1, x2, y2);
  return key;
}

/// For each box, why it failed, or its best mask and then its near-ties. Null if the model failed on a sound box,
/// which it might not do another time.
Json memo_of(const std::vector<BestMask>& masks, std::span<const Box> boxes, cv::Size image) {
  const auto record = [](const MaskEvidence& one) {
    return Json::array({one.mask.area, one.mask.counts, one.scores, one.chosen});
  };
  Json memo = Json::array();
  for (const auto& [found, failure, near_ties] : masks) {
    if (!found && !boxes[memo.size()].defect(image)) return nullptr;
    memo.push_back(found ? Json::array({record(*found)}) : Json(failure));
    for (const MaskEvidence& tie : near_ties) memo.back().push_back(record(tie));
  }
  return memo;
}

std::vector<BestMask> masks_from(const Json& memo, cv::Size image) {
  std::vector<BestMask> masks;
  for (const Json& kept : memo) {
    BestMask& best = masks.emplace_back();
    if (kept.is_string()) {
      best.failure = kept.get<std::string>();
      continue;
    }
    for (const Json& one : kept) {
      (best.found ? best.near_ties.emplace_back() : best.found.emplace()) =
          MaskEvidence{.mask = {image, one.at(0), one.at(1)}, .scores = one.at(2), .chosen = one.at(3)};
    }
  }
  return masks;
}

struct FoundMasks {
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 1024;  // For its key and its bookkeeping.
    for (const BestMask& best : masks)
      total += sizeof best + (best.found ? best.found->mask.counts.size() * (1 + best.near_ties.size()) : 0);
    return total;
  }

  std::vector<BestMask> masks;
};

std::optional<Mask> best_mask_of(const std::vector<Segmentation>& answers) {
  return answers.front() ? std::optional(answers.front().best_mask()) : std::nullopt;
}

}  // namespace

struct SamSegmentationMixin::Recent {
  SharedCache<FoundMasks> masks{std::size_t{4} << 20};
};

SamSegmentationMixin::SamSegmentationMixin(const Options& options, Context& context)
    : context_(context), segmenter_(context.model<Segmenter>(options)), recent_(std::make_shared<Recent>()) {}

SamSegmentationMixin::SamSegmentationMixin(const Options& options, const Options& detector, Context& context)
    : SamSegmentationMixin(options, context) {
  is_detector_named_ = names_a_model(detector);
  if (is_detector_named_ || !options.has("backend")) detector_ = context.model<Detector>(or_default_detector(detector));
}

bool SamSegmentationMixin::detects_text() const {
  const SegmenterAbilities own = segmenter_->abilities();
  return detector_ && own.boxes && (is_detector_named_ || !own.text);
}

Segmentation SamSegmentationMixin::outline_detections(const Image& image, const Prompt& prompt) const {
  if (prompt.box || !prompt.clicks.empty()) return {.failure = "the segmenter takes text only by itself"};
  const ModelHandle<Detector>& detector = detector_.value();
  const std::vector<ScoredBox> detections =
      detector->detect(*detector.embedding(image), {&prompt.text, 1}, prompt.least_score).at(0);
  std::vector<Prompt> boxes;
  for (const ScoredBox& detection : detections) boxes.push_back({.box = detection.box, .one_mask = true});
  Segmentation all{.image_size = image.size()};
  for (auto detection = detections.begin(); Segmentation& answer : segment(image, boxes)) {
    if (!answer) return answer;
    all.candidates.push_back({detection->score, answer.candidates[answer.best()].logits, {}, detection->box});
    all.stretch = answer.stretch;
    ++detection;
  }
  return all;
}

std::vector<Segmentation> SamSegmentationMixin::segment(const Image& image, std::span<const Prompt> prompts) const {
  const SegmenterAbilities able = abilities();
  std::vector<Segmentation> answers(prompts.size());
  std::vector<Prompt> sound;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    if (auto defect = defect_of(prompts[i], image.size(), able)) {
      answers[i].failure = std::move(*defect);
    } else if (!prompts[i].text.empty() && detects_text()) {
      answers[i] = outline_detections(image, prompts[i]);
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
  for (std::size_t i = 0; i < found.size(); ++i)
    answers[places[i]] = checked(std::move(found[i]), sound[i], image.size());
  return answers;
}

std::vector<Segmentation> SamSegmentationMixin::segment_boxes(const Image& image, std::span<const Box> boxes) const {
  std::vector<Prompt> prompts;
  for (const Box& box : boxes) prompts.push_back({.box = box});
  return segment(image, prompts);
}

std::vector<BestMask> SamSegmentationMixin::find_best_masks(const Image& image, std::span<const Box> boxes) const {
  std::vector<Prompt> prompts;
  for (const Box& box : boxes) prompts.push_back({.box = box, .masks_within = BestMask::near_tie});
  std::vector<BestMask> masks;
  for (const Segmentation& answer : segment(image, prompts)) {
    BestMask& best = masks.emplace_back(BestMask{.failure = answer.failure});
    const std::vector<float> scores = answer.scores();
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (scores[answer.best()] - scores[i] > BestMask::near_tie) continue;
      (i == answer.best() ? best.found.emplace() : best.near_ties.emplace_back()) =
          MaskEvidence{.mask = encode(answer.mask(i)), .scores = scores, .chosen = i};
    }
  }
  return masks;
}

std::vector<BestMask> SamSegmentationMixin::find_refined_masks(const Image& image, std::span<const Box> boxes) const {
  const std::vector<Segmentation> firsts = segment_boxes(image, boxes);
  std::vector<Prompt> prompts(boxes.size());  // One that stays empty costs nothing.
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (!firsts[i]) continue;
    prompts[i] = {.box = boxes[i],
                  .earlier_logits = firsts[i].candidates[firsts[i].best()].logits,
                  .one_mask = true,
                  .masks_within = 0};
  }
  std::vector<BestMask> masks;
  for (const Segmentation& refined : segment(image, prompts)) {
    const Segmentation& first = firsts[masks.size()];
    BestMask& best = masks.emplace_back(BestMask{.failure = first ? refined.failure : first.failure});
    if (refined) best.found = {.mask = encode(refined.best_mask()), .scores = first.scores(), .chosen = first.best()};
  }
  return masks;
}

std::vector<BestMask> SamSegmentationMixin::best_masks(const Image& image, std::span<const Box> boxes,
                                                       Refinement refinement) const {
  const auto find = [&] {
    return std::make_shared<FoundMasks>(
        FoundMasks{refinement == Refinement::none ? find_best_masks(image, boxes) : find_refined_masks(image, boxes)});
  };
  return recent_->masks.get(key_of(image, boxes, refinement), find)->masks;
}

std::vector<BestMask> SamSegmentationMixin::remembered_best_masks(const Image& image, std::span<const Box> boxes,
                                                                  Refinement refinement) const {
  std::optional<std::vector<BestMask>> computed;
  const Json kept = context_.memo(key_of(image, boxes, refinement), [&] {
    return memo_of(computed.emplace(best_masks(image, boxes, refinement)), boxes, image.size());
  });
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
  const std::optional<Mask> mask = box.pixels(image.size()).empty() ? std::nullopt : best_mask_in_bbox(image, box);
  return mask ? std::optional(isolate_subject(image, box, *mask, background)) : std::nullopt;
}

Image SamSegmentationMixin::isolate_subject(const Image& image, const Box& box, const Mask& mask,
                                            const cv::Vec3b& background) {
  const cv::Rect crop = box.pixels(image.size());
  const int side = std::max(crop.width, crop.height);
  const cv::Mat3b square(side, side, background);
  const cv::Rect centre(cv::Point((side - crop.width) / 2, (side - crop.height) / 2), crop.size());
  image.rgb()(crop).copyTo(square(centre), mask.pixels()(crop));
  return Image::from_rgb(square);
}

cv::Mat SamSegmentationMixin::features(const Image& image) const {
  return abilities().features ? segmenter_->features(*segmenter_.embedding(image)) : cv::Mat();
}

SegmenterAbilities SamSegmentationMixin::abilities() const {
  SegmenterAbilities able = segmenter_->abilities();
  able.text |= detects_text();
  return able;
}

}  // namespace editgauge
