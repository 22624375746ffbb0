#include "owlvit/selection.hpp"

#include <algorithm>
#include <cmath>

namespace editgauge::owlvit {
namespace {

/// OWL-ViT's own probabilities run low. At 0.03, it misses as many objects as it finds absent ones.
constexpr double logit_at_even_odds = -3.5;

/// Beside a clear match, a much weaker one is mostly a part of it, or something else.
constexpr double most_logits_below_best = 1.5;

constexpr double most_overlap = 0.4;
constexpr double most_share_inside = 0.8;

bool is_same_object(const Box& first, const Box& second) {
  return iou(first, second) > most_overlap ||
         first.intersection(second).area() > most_share_inside * std::min(first.area(), second.area());
}

}  // namespace

std::vector<ScoredBox> select_boxes(std::span<const Box> boxes, std::span<const double> logits, float least_score) {
  const double best = std::ranges::max(logits);
  std::vector<ScoredBox> candidates;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto score = static_cast<float>(1 / (1 + std::exp(logit_at_even_odds - logits[i])));
    if (score >= least_score && logits[i] >= best - most_logits_below_best && boxes[i].area() > 0)
      candidates.push_back({boxes[i], score});
  }
  std::ranges::stable_sort(candidates, std::greater(), &ScoredBox::score);
  std::vector<ScoredBox> kept;
  for (const ScoredBox& candidate : candidates) {
    if (std::ranges::none_of(kept, [&](const ScoredBox& better) { return is_same_object(better.box, candidate.box); }))
      kept.push_back(candidate);
  }
  return kept;
}

}  // namespace editgauge::owlvit
