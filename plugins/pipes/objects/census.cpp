#include "census.hpp"

#include <algorithm>

namespace editgauge::objects_pipe {
namespace {

constexpr double least_share_of_a_part = 0.87;

struct Match {
  double iou;
  std::size_t ref;
  std::size_t edited;
};

}  // namespace

Census match(std::span<const Proposal> ref, std::span<const Proposal> edited, double least_iou) {
  std::vector<Match> matches;
  for (std::size_t i = 0; i < ref.size(); ++i) {
    for (std::size_t k = 0; k < edited.size(); ++k) {
      const double iou = overlap(ref[i].mask, edited[k].mask);
      if (iou >= least_iou && ref[i].label == edited[k].label) matches.push_back({iou, i, k});
    }
  }
  std::ranges::stable_sort(matches, std::greater(), &Match::iou);

  Census census;
  for (const Proposal& proposal : ref) census.push_back({.outcome = Outcome::lost, .ref = proposal});
  std::vector<bool> is_taken(edited.size());
  for (const auto& [iou, i, k] : matches) {
    if (census[i].edited || is_taken[k]) continue;
    census[i] = {.outcome = Outcome::matched, .ref = ref[i], .edited = edited[k], .iou = iou};
    is_taken[k] = true;
  }
  for (std::size_t k = 0; k < edited.size(); ++k) {
    if (!is_taken[k]) census.push_back({.outcome = Outcome::gained, .edited = edited[k]});
  }
  return census;
}

void mark_parts(Census& census) {
  for (Object& object : census) {
    if (object.outcome != Outcome::lost && object.outcome != Outcome::gained) continue;
    const Proposal& part = object.proposal();
    const auto is_its_whole = [&](const Object& other) {
      const Proposal& whole = other.proposal();
      return other.outcome == object.outcome && whole.label == part.label && whole.mask.area() > part.mask.area() &&
             share_within(part.mask, whole.mask) >= least_share_of_a_part;
    };
    object.is_part = std::ranges::any_of(census, is_its_whole);
  }
}

}  // namespace editgauge::objects_pipe
