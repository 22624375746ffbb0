#include <algorithm>
#include <numeric>

#include "grading/grid.hpp"
#include "grading/protocol.hpp"

namespace editgauge::grading {
namespace {

constexpr double most_overlap = 0.9;
constexpr std::size_t most_proposals = 1000;

void grade_proposals(Trial& trial) {
  // A candidate is measured as it comes. Its mask is not kept, or a grid's would take gigabytes.
  std::vector<RankedBox> boxes;
  std::vector<Guess> candidates;
  std::vector<EncodedMask> to_save;
  std::vector<Prompt> grid = grid_of_clicks(trial.settings.grid, trial.image.size());
  for (const std::span<Prompt> batch : in_batches(grid)) {
    for (const Segmentation& answer : trial.ask(batch)) {
      for (std::size_t k = 0; k < answer.candidates.size(); ++k) {
        const cv::Mat1f logits = answer.full_logits(k);
        const Mask mask(logits > 0);
        const Patch patch(mask);
        boxes.push_back({patch.bounds(), std::midpoint<double>(answer.candidates[k].score, stability(logits))});
        candidates.push_back(trial.guess(patch, trial.truth.any_category, boxes.back().score));
        if (trial.settings.save_masks) to_save.push_back(encode(mask));
      }
    }
  }

  std::vector<Guess> proposals;
  for (const std::size_t kept : suppress_overlaps(boxes, most_overlap)) {
    if (proposals.size() == most_proposals) break;
    proposals.push_back(std::move(candidates[kept]));
    if (trial.settings.save_masks) trial.save("proposals", proposals.back(), to_save[kept]);
  }
  for (ObjectGrades& object : trial.grades.objects) {
    const auto place = static_cast<std::size_t>(object.annotation - trial.truth.annotations.data());
    object.best_proposal = 0;
    for (const Guess& proposal : proposals)
      object.best_proposal = std::max(*object.best_proposal, proposal.overlaps[place]);
  }
  std::vector<Target> targets = trial.targets();
  for (Target& target : targets) target.category = trial.truth.any_category;
  trial.grades.proposals = match(targets, std::move(proposals), most_proposals);
}

void sum_up_proposals(Images images, const SegmenterAbilities& /*able*/, Tally& tally) {
  const std::vector<const Matches*> matches = each(images, &ImageGrades::proposals);
  const ByThreshold all = recall(matches, Size::all, most_proposals);
  tally.figures.insert(tally.figures.end(),
                       {{"proposals.ar100", mean(recall(matches, Size::all, 100))},
                        {"proposals.ar1000", mean(all)},
                        {"proposals.ar1000_small", mean(recall(matches, Size::small, most_proposals))},
                        {"proposals.ar1000_medium", mean(recall(matches, Size::medium, most_proposals))},
                        {"proposals.ar1000_large", mean(recall(matches, Size::large, most_proposals))}});
  tally.curves.emplace_back("recall.proposals", std::vector(all.begin(), all.end()));
}

}  // namespace

const Protocol proposals_protocol{"proposals", &SegmenterAbilities::clicks, grade_proposals, sum_up_proposals};

}  // namespace editgauge::grading
