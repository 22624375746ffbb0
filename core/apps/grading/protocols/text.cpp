#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "grading/protocol.hpp"

namespace editgauge::grading {
namespace {

constexpr double least_box_overlap = 0.5;
constexpr std::size_t most_for_a_name = 100;

Box box_of(const Candidate& candidate, const Mask& mask) {
  const cv::Rect2d bounds = cv::boundingRect(mask.pixels());
  return candidate.box.value_or(Box{bounds.x, bounds.y, bounds.br().x, bounds.br().y});
}

void grade_text(Trial& trial) {
  TextGrades& grades = trial.grades.text;
  std::vector<Guess> guesses;
  for (const auto& [category, name] : *trial.truth.categories) {
    if (name.empty()) continue;
    Prompt prompt{.text = name};
    std::ranges::replace(prompt.text, '_', ' ');
    const Segmentation answer = trial.ask({&prompt, 1}).front();
    for (std::size_t i = 0; i < answer.candidates.size(); ++i) {
      const Mask mask = answer.mask(i);
      guesses.push_back(trial.guess(Patch(mask), category, answer.candidates[i].score));
      if (trial.settings.save_masks) trial.save("text", guesses.back(), encode(mask));
    }

    const std::vector<Annotation>& annotations = trial.truth.annotations;
    if (std::ranges::count(annotations, category, &Annotation::category) == 0) {
      ++grades.absent;
      grades.rejected += answer.candidates.empty() && answer.failure.empty() ? 1U : 0U;
      continue;
    }
    const Box best = answer ? box_of(answer.candidates[answer.best()], answer.best_mask()) : Box();
    const auto is_hit = [&](const Annotation& object) {
      return object.category == category && iou(best, trial.box_of(object)) >= least_box_overlap;
    };
    ++grades.present;
    grades.found += std::ranges::any_of(annotations, is_hit) ? 1U : 0U;
  }
  grades.matches = match(trial.targets(), std::move(guesses), most_for_a_name);
}

void sum_up_text(Images images, const SegmenterAbilities& /*able*/, Tally& tally) {
  TextGrades sum;
  std::vector<const Matches*> matches;
  for (const TextGrades* image : each(images, &ImageGrades::text)) {
    sum = {sum.present + image->present, sum.found + image->found, sum.absent + image->absent,
           sum.rejected + image->rejected};
    matches.push_back(&image->matches);
  }
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const ByThreshold precision = average_precision(matches, Size::all);
  tally.figures.insert(tally.figures.end(), {{"text.found", share(sum.found, sum.present)},
                                             {"text.rejected", share(sum.rejected, sum.absent)},
                                             {"text.ap", mean(precision)},
                                             {"text.ap50", precision[0]}});
  tally.counts.insert(tally.counts.end(), {{"names.present", sum.present}, {"names.absent", sum.absent}});
}

}  // namespace

const Protocol text_protocol{"text", &SegmenterAbilities::text, grade_text, sum_up_text};

}  // namespace editgauge::grading
