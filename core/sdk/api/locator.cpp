#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/locator.hpp>
#include <opencv2/imgproc.hpp>

#include "api/default_detector.hpp"

namespace editgauge {

Option detector_option() {
  return {.name = "detector",
          .type = OptionType::group,
          .help = fmt::format("what finds the boxes for text ({} if unset)", default_detector),
          .members = model_options()};
}

std::vector<Option> locator_options() {
  return {detector_option(),
          {.name = "sam",
           .type = OptionType::group,
           .help = "optional: a segmenter, whose masks then give the boxes",
           .members = model_options()}};
}

Locator::Locator(const Options& options, Context& context) {
  if (names_a_model(options.group("sam"))) {
    segmenter_.emplace(options.group("sam"), options.group("detector"), context);
  } else {
    detector_ = context.model<Detector>(or_default_detector(options.group("detector")));
  }
}

std::vector<std::vector<ScoredBox>> Locator::find(const Image& image, std::span<const std::string> phrases,
                                                  float least_score) const {
  if (detector_) return (*detector_)->detect(*detector_->embedding(image), phrases, least_score);
  std::vector<Prompt> prompts;
  for (const std::string& phrase : phrases) prompts.push_back({.text = phrase, .least_score = least_score});
  std::vector<std::vector<ScoredBox>> found;
  for (const Segmentation& answer : segmenter_.value().segment(image, prompts)) {
    if (!answer.failure.empty()) throw Error(answer.failure);
    std::vector<ScoredBox>& boxes = found.emplace_back();
    for (std::size_t i = 0; i < answer.candidates.size(); ++i) {
      const cv::Rect2d bounds = cv::boundingRect(answer.mask(i).pixels());
      if (!bounds.empty() && answer.candidates[i].score >= least_score)
        boxes.push_back({{bounds.x, bounds.y, bounds.br().x, bounds.br().y}, answer.candidates[i].score});
    }
    std::ranges::stable_sort(boxes, std::greater(), &ScoredBox::score);
  }
  return found;
}

}  // namespace editgauge
