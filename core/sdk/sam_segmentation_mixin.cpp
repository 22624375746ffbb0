#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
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

std::optional<Mask> best_mask_of(const std::vector<Segmentation>& answers) {
  return answers.front() ? std::optional(answers.front().best_mask()) : std::nullopt;
}

}  // namespace

SamSegmentationMixin::SamSegmentationMixin(const Options& options, Context& context)
    : segmenter_(context.model<Segmenter>(options)) {}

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
