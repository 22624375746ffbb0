#include "search/refinement.hpp"

#include <algorithm>

#include "search/plan.hpp"

namespace editgauge::objects {
namespace {

/// A neighbour that shares more of either mask may be the same object, or a part of it.
constexpr double most_shared = 0.1;

/// The least side of a close-up, over the proposal's longer one.
constexpr double room_to_grow = 1.5;

Click click_on(cv::Point pixel, bool positive) { return {{1.0 * pixel.x, 1.0 * pixel.y}, positive}; }

class Refiner {
 public:
  Refiner(std::vector<Found>& proposals, const Search& search, cv::Size image)
      : proposals_(proposals), search_(search), image_(image), neighbourhood_(neighbourhood_of(proposals)) {
    for (const Found& proposal : proposals) centres_.push_back(deepest_pixel(proposal.mask).pixel);
  }

  /// Nothing if there is no neighbour to trust.
  [[nodiscard]] std::optional<Query> close_up_of(std::size_t subject) const {
    const cv::Rect bounds = proposals_[subject].mask.bounds();
    const int side = std::max(search_.refining.crop, cvCeil(room_to_grow * std::max(bounds.width, bounds.height)));
    const cv::Rect crop = square_about((bounds.tl() + bounds.br()) / 2, side, image_);

    std::vector<std::size_t> neighbours = neighbourhood_.meeting(crop);
    std::erase_if(neighbours,
                  [&](std::size_t other) { return !crop.contains(centres_[other]) || !trusts(subject, other); });
    if (neighbours.empty()) return std::nullopt;
    std::ranges::stable_sort(neighbours, {},
                             [&](std::size_t other) { return cv::norm(centres_[other] - centres_[subject]); });
    neighbours.resize(std::min(neighbours.size(), most_negatives));

    Query query{.source = Source::clicks, .tile = crop, .clicks = {click_on(centres_[subject], true)}};
    for (const std::size_t other : neighbours) query.clicks.push_back(click_on(centres_[other], false));
    return query;
  }

  /// Takes the best answer that passes. If none does, it notes what the best one failed.
  void choose(std::size_t subject, const cv::Rect& crop, std::span<const RawCandidate> best_first) {
    Found& proposal = proposals_[subject];
    proposal.refinement = "empty";
    for (const RawCandidate& candidate : best_first) {
      Patch mask = candidate.mask.unpacked();
      const std::string_view fault = fault_of(candidate, mask, subject, crop);
      if (&candidate == best_first.data()) proposal.refinement = fault;
      if (!fault.empty()) continue;
      proposal.refinement = "refined";
      proposal.mask = std::move(mask);
      proposal.tile = crop;
      proposal.score = candidate.score;
      proposal.stability = candidate.stability;
      return;
    }
  }

 private:
  [[nodiscard]] bool trusts(std::size_t subject, std::size_t other) const {
    const Found& proposal = proposals_[subject];
    const Found& neighbour = proposals_[other];
    return neighbour.label == proposal.label && !proposal.mask.contains(centres_[other]) &&
           share_within(proposal.mask, neighbour.mask) <= most_shared &&
           share_within(neighbour.mask, proposal.mask) <= most_shared;
  }

  [[nodiscard]] std::string_view fault_of(const RawCandidate& candidate, const Patch& mask, std::size_t subject,
                                          const cv::Rect& crop) const {
    const Refining& rule = search_.refining;
    const Found& old = proposals_[subject];
    const double growth = static_cast<double>(mask.area()) / static_cast<double>(old.mask.area());
    if (mask.area() == 0) return "empty";
    if (candidate.score < rule.score) return "score";
    if (candidate.stability < rule.stability) return "stability";
    if (overlap(mask, old.mask) < rule.iou) return "iou";
    if (growth < rule.min_area_ratio || growth > rule.max_area_ratio) return "area_ratio";
    if (!search_.gates.admit_area(mask.area())) return "area";
    if (!candidate.holds_its_click) return "misses_click";
    if (is_cut_off(mask.bounds(), crop, image_)) return "tile_edge";
    const auto is_the_same = [&](std::size_t other) {
      return other != subject && proposals_[other].label == old.label &&
             are_duplicates(proposals_[other].mask, mask, search_.merging);
    };
    return std::ranges::any_of(neighbourhood_.meeting(crop), is_the_same) ? "duplicate" : "";
  }

  std::vector<Found>& proposals_;
  const Search& search_;
  cv::Size image_;
  Neighbourhood neighbourhood_;
  std::vector<cv::Point> centres_;
};

}  // namespace

void refine(std::vector<Found>& proposals, const Search& search, cv::Size image, const Oracle& oracle) {
  Refiner refiner(proposals, search, image);
  std::vector<Query> close_ups;
  std::vector<std::size_t> subjects;
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    if (std::optional<Query> close_up = refiner.close_up_of(i)) {
      close_ups.push_back(std::move(*close_up));
      subjects.push_back(i);
    } else {
      proposals[i].refinement = "no_neighbour";
      proposals[i].flags.emplace_back("refinement_no_trusted_neighbour");
    }
  }
  require_budget({.refinements = std::ssize(close_ups)}, search.budget);

  std::vector<std::vector<RawCandidate>> answers(close_ups.size());
  oracle.answer_all(close_ups, "Refining",
                    [&](std::size_t i, std::vector<RawCandidate> found) { answers[i] = std::move(found); });
  for (std::size_t i = 0; i < close_ups.size(); ++i) refiner.choose(subjects[i], close_ups[i].tile, answers[i]);
}

}  // namespace editgauge::objects
