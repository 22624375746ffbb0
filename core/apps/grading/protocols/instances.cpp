#include <algorithm>
#include <map>

#include "grading/protocol.hpp"

namespace editgauge::grading {
namespace {

/// Of each category in an image, as COCO has it.
constexpr std::size_t most_detections = 100;

/// The detector's boxes that can count, or else the true ones.
std::vector<Detection> boxes_of(const Trial& trial) {
  std::vector<Detection> boxes;
  if (!trial.truth.detections) {
    for (const Annotation& annotation : trial.truth.annotations) {
      if (!annotation.is_crowd && trial.mask_of(annotation).area() > 0)
        boxes.push_back({trial.box_of(annotation), annotation.category});
    }
    return boxes;
  }
  std::vector<Detection> ranked = *trial.truth.detections;
  std::ranges::stable_sort(ranked, std::greater(), &Detection::score);
  std::map<std::int64_t, std::size_t> taken;
  std::ranges::copy_if(ranked, std::back_inserter(boxes),
                       [&](const Detection& box) { return ++taken[box.category] <= most_detections; });
  return boxes;
}

void grade_instances(Trial& trial) {
  const auto guess_from = [&](const Detection& box, const Segmentation& answer, std::string_view protocol) {
    // A true box has no score of its own, so the segmenter's ranks it.
    const double score = trial.truth.detections || !answer ? box.score : answer.candidates[answer.best()].score;
    const Mask mask = trial.best_mask(answer);
    Guess guess = trial.guess(Patch(mask), box.category, score);
    if (trial.settings.save_masks) trial.save(protocol, guess, encode(mask));
    return guess;
  };

  std::vector<Guess> guesses;
  std::vector<Guess> refined;
  std::vector<Detection> boxes = boxes_of(trial);
  for (const std::span<Detection> batch : in_batches(boxes)) {
    std::vector<Prompt> prompts;
    for (const Detection& detection : batch) prompts.push_back({.box = detection.box});
    for (auto prompt = prompts.begin(); const Segmentation& answer : trial.ask(prompts)) {
      guesses.push_back(guess_from(boxes[guesses.size()], answer, "instances"));
      *prompt = refinement_of(*prompt, answer);
      ++prompt;
    }
    if (!trial.abilities().earlier_logits) continue;
    for (const Segmentation& answer : trial.ask(prompts))
      refined.push_back(guess_from(boxes[refined.size()], answer, "instances_refined"));
  }
  trial.grades.instances = match(trial.targets(), std::move(guesses), most_detections);
  trial.grades.instances_refined = match(trial.targets(), std::move(refined), most_detections);
}

void sum_up_instances(Images images, const SegmenterAbilities& able, Tally& tally) {
  const auto add = [&](const std::string& name, std::span<const Matches* const> matches) {
    const ByThreshold all = average_precision(matches, Size::all);
    tally.figures.insert(tally.figures.end(), {{name + ".ap", mean(all)},
                                               {name + ".ap50", all[0]},
                                               {name + ".ap75", all[5]},
                                               {name + ".ap_small", mean(average_precision(matches, Size::small))},
                                               {name + ".ap_medium", mean(average_precision(matches, Size::medium))},
                                               {name + ".ap_large", mean(average_precision(matches, Size::large))}});
  };
  add("instances", each(images, &ImageGrades::instances));
  if (able.earlier_logits) add("instances_refined", each(images, &ImageGrades::instances_refined));
}

}  // namespace

const Protocol instances_protocol{"instances", &SegmenterAbilities::boxes, grade_instances, sum_up_instances};

}  // namespace editgauge::grading
