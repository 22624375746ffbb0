#include <opencv2/imgproc.hpp>

#include "grading/edge_map.hpp"
#include "grading/grid.hpp"
#include "grading/protocol.hpp"

namespace editgauge::grading {
namespace {

constexpr int grid_side = 16;
constexpr double most_box_overlap = 0.7;

cv::Mat1f edges_of_masks(Trial& trial) {
  std::vector<Segmentation> answers;
  std::vector<std::pair<std::size_t, std::size_t>> candidates;  // an answer, and a place in it
  std::vector<RankedBox> boxes;
  std::vector<Prompt> grid = grid_of_clicks(grid_side, trial.image.size());
  for (const std::span<Prompt> batch : in_batches(grid)) {
    for (Segmentation& answer : trial.ask(batch)) {
      for (std::size_t k = 0; k < answer.candidates.size(); ++k) {
        candidates.emplace_back(answers.size(), k);
        boxes.push_back({cv::boundingRect(answer.mask(k).pixels()), answer.candidates[k].score});
      }
      answers.push_back(std::move(answer));
    }
  }
  cv::Mat1f strengths(trial.image.size(), 0);
  for (const std::size_t kept : suppress_overlaps(boxes, most_box_overlap))
    add_edges_of_mask(answers[candidates[kept].first].full_logits(candidates[kept].second), strengths);
  return strengths;
}

cv::Mat1f edges_of_photograph(const Image& image) {
  cv::Mat grey;
  image.rgb().convertTo(grey, CV_32F);
  cv::cvtColor(grey, grey, cv::COLOR_RGB2GRAY);
  return sobel(grey);
}

void grade_edges(Trial& trial) {
  if (trial.truth.boundaries && trial.boundaries.empty()) return;
  std::vector<cv::Mat1b> truths = trial.boundaries;
  cv::Mat1b crowds(trial.image.size(), 0);
  if (truths.empty()) {
    // Nobody outlined the objects in a crowd, so an edge there is neither right nor wrong.
    cv::Mat1b outlines(trial.image.size(), 0);
    for (const Annotation& annotation : trial.truth.annotations) {
      const cv::Mat1b mask = trial.mask_of(annotation).whole(trial.image.size()).pixels();
      (annotation.is_crowd ? crowds : outlines) |= annotation.is_crowd ? mask : outline_of(mask);
    }
    truths.emplace_back(outlines.setTo(0, crowds));
  }
  for (cv::Mat1b& truth : truths) truth = thinned(truth);
  trial.grades.edges = count_edges(ridges_of(edges_of_masks(trial)).setTo(0, crowds), truths);
  trial.grades.sobel = count_edges(ridges_of(edges_of_photograph(trial.image)).setTo(0, crowds), truths);
}

void sum_up_edges(Images images, const SegmenterAbilities& /*able*/, Tally& tally) {
  const auto add = [&](const std::string& name, EdgeCounts ImageGrades::* counts) {
    const auto [ods, ois, ap, r50, total] = figures_of(each(images, counts));
    tally.figures.insert(tally.figures.end(),
                         {{name + ".ods", ods}, {name + ".ois", ois}, {name + ".ap", ap}, {name + ".r50", r50}});
    std::vector<double> precisions;
    std::vector<double> recalls;
    for (const EdgeCount& count : total) {
      precisions.push_back(count.precision());
      recalls.push_back(count.recall());
    }
    tally.curves.insert(tally.curves.end(), {{name + ".precision", precisions}, {name + ".recall", recalls}});
  };
  add("edges", &ImageGrades::edges);
  add("sobel", &ImageGrades::sobel);
}

}  // namespace

const Protocol edges_protocol{"edges", &SegmenterAbilities::clicks, grade_edges, sum_up_edges};

}  // namespace editgauge::grading
