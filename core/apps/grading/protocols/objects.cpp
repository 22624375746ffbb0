// The protocols that prompt for each true object by itself.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "grading/clicks.hpp"
#include "grading/protocol.hpp"

namespace editgauge::grading {
namespace {

constexpr std::size_t most_clicks = 9;
constexpr std::array<std::size_t, 5> reported_clicks{1, 2, 3, 5, most_clicks};

using Objects = std::span<ObjectGrades>;
using Field = std::optional<double> ObjectGrades::*;

/// One answer for each object. Notes with the object why it got none.
std::vector<Segmentation> ask_about(Trial& trial, Objects objects, std::span<const Prompt> prompts) {
  std::vector<Segmentation> answers = trial.ask(prompts);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (objects[i].failure.empty()) objects[i].failure = answers[i].failure;
  }
  return answers;
}

std::vector<Prompt> first_clicks(Objects objects) {
  std::vector<Prompt> prompts;
  for (const ObjectGrades& object : objects) prompts.push_back({.clicks = {click_at(object.click)}});
  return prompts;
}

double iou_of(const Trial& trial, const ObjectGrades& object, const Mask& found) {
  return overlap(Patch(found), trial.mask_of(*object.annotation));
}

void grade_point(Trial& trial) {
  for (const Objects objects : in_batches(trial.grades.objects)) {
    for (auto object = objects.begin(); const Segmentation& answer : ask_about(trial, objects, first_clicks(objects))) {
      const Mask best = trial.best_mask(answer);
      object->point_mask = encode(best);
      object->point_oracle = object->point = iou_of(trial, *object, best);
      for (std::size_t k = 0; k < answer.candidates.size(); ++k) {
        if (k != answer.best())
          object->point_oracle = std::max(*object->point_oracle, iou_of(trial, *object, answer.mask(k)));
      }
      ++object;
    }
  }
}

void grade_box(Trial& trial) {
  for (const Objects objects : in_batches(trial.grades.objects)) {
    std::vector<Prompt> prompts;
    for (const ObjectGrades& object : objects) prompts.push_back({.box = object.true_box});
    for (std::size_t i = 0; const Segmentation& answer : ask_about(trial, objects, prompts)) {
      const Mask best = trial.best_mask(answer);
      objects[i].box_mask = encode(best);
      objects[i].box = iou_of(trial, objects[i], best);
      prompts[i] = refinement_of(prompts[i], answer);
      ++i;
    }
    if (!trial.abilities().earlier_logits) continue;
    for (auto object = objects.begin(); const Segmentation& answer : ask_about(trial, objects, prompts)) {
      object->box_refined = iou_of(trial, *object, trial.best_mask(answer));
      ++object;
    }
  }
}

/// Goes on from the first click's answers. A mask that is right gets no further click, and stays as it is.
void click_on(Trial& trial, Objects objects, std::vector<Segmentation> answers, bool with_logits) {
  std::vector<Prompt> prompts = first_clicks(objects);
  for (std::size_t clicks = 1; clicks <= most_clicks; ++clicks) {
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Mask found = trial.best_mask(answers[i]);
      (with_logits ? objects[i].clicks_with_logits : objects[i].clicks_without_logits)
          .push_back(iou_of(trial, objects[i], found));
      const std::optional<Click> next = correction(trial.mask_of(*objects[i].annotation).whole(found.size()), found);
      if (!next) continue;  // The same prompt gives the same mask again.
      prompts[i].clicks.push_back(*next);
      prompts[i] = refinement_of(prompts[i], with_logits ? answers[i] : Segmentation());
    }
    if (clicks < most_clicks) answers = ask_about(trial, objects, prompts);
  }
}

void grade_clicks(Trial& trial) {
  for (const Objects objects : in_batches(trial.grades.objects)) {
    const std::vector<Segmentation> firsts = ask_about(trial, objects, first_clicks(objects));
    if (trial.abilities().earlier_logits) click_on(trial, objects, firsts, true);
    click_on(trial, objects, firsts, false);
  }
}

/// The sum of `value` over the objects.
double total(Images images, const std::function<double(const ObjectGrades&)>& value) {
  double sum = 0;
  for (const ImageGrades* image : images) {
    for (const ObjectGrades& object : image->objects) sum += value(object);
  }
  return sum;
}

double mean_iou(Images images, const std::function<double(const ObjectGrades&)>& value) {
  const double objects = total(images, [](const ObjectGrades&) { return 1; });
  return objects > 0 ? total(images, value) / objects : NAN;
}

void add_iou(Images images, const std::string& name, Field field, Tally& tally) {
  tally.figures.emplace_back("miou." + name,
                             mean_iou(images, [&](const ObjectGrades& object) { return (object.*field).value(); }));
  std::vector<double> recalls;
  for (const double threshold : iou_thresholds())
    recalls.push_back(mean_iou(images, [&](const ObjectGrades& object) { return object.*field >= threshold; }));
  tally.curves.emplace_back("recall." + name, recalls);
}

void sum_up_point(Images images, const SegmenterAbilities& /*able*/, Tally& tally) {
  add_iou(images, "point", &ObjectGrades::point, tally);
  add_iou(images, "point_oracle", &ObjectGrades::point_oracle, tally);
}

void sum_up_box(Images images, const SegmenterAbilities& able, Tally& tally) {
  add_iou(images, "box", &ObjectGrades::box, tally);
  if (!able.earlier_logits) return;
  add_iou(images, "box_refined", &ObjectGrades::box_refined, tally);
  tally.counts.emplace_back("refinement.helped",
                            total(images, [](const ObjectGrades& one) { return one.box_refined > one.box; }));
  tally.counts.emplace_back("refinement.hurt",
                            total(images, [](const ObjectGrades& one) { return one.box_refined < one.box; }));
}

void sum_up_clicks(Images images, const SegmenterAbilities& able, Tally& tally) {
  const auto add = [&](const std::string& name, std::vector<double> ObjectGrades::* ious) {
    std::vector<double> means;
    while (means.size() < most_clicks)
      means.push_back(mean_iou(images, [&](const ObjectGrades& object) { return (object.*ious).at(means.size()); }));
    for (const std::size_t clicks : reported_clicks)
      tally.figures.emplace_back(fmt::format("{}.after_{}", name, clicks), means[clicks - 1]);
    tally.curves.emplace_back(name, means);
  };
  if (able.earlier_logits) add("clicks.with_logits", &ObjectGrades::clicks_with_logits);
  add("clicks.without_logits", &ObjectGrades::clicks_without_logits);
}

}  // namespace

const Protocol point_protocol{"point", &SegmenterAbilities::clicks, grade_point, sum_up_point};
const Protocol box_protocol{"box", &SegmenterAbilities::boxes, grade_box, sum_up_box};
const Protocol clicks_protocol{"clicks", &SegmenterAbilities::clicks, grade_clicks, sum_up_clicks};

}  // namespace editgauge::grading
