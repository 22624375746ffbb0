#include "objects/decisions.hpp"

#include <algorithm>
#include <set>

#include "support/hash.hpp"

namespace editgauge::objects {
namespace {

/// The least IoU at which another proposal counts as standing in a mask's place.
constexpr double least_likeness = 0.25;

std::string hash_of_mask(const Patch& mask, cv::Size image) { return sha256(encode(mask, image).counts); }

Standing standing_of(const Decision& decision, std::span<const Query> queries, std::span<const Found> proposals,
                     cv::Size image) {
  const Patch mask = decision.mask.unpacked();
  const bool is_renamed = std::ranges::count(queries, decision.label, &Query::label) == 0;
  Standing standing;
  double likeness = least_likeness;
  for (const Found& proposal : proposals) {
    if (proposal.label != decision.label && !is_renamed) continue;
    const double iou = overlap(proposal.mask, mask);
    if (iou == 1 && hash_of_mask(proposal.mask, image) == decision.mask_sha256)
      return {Standing::State::applies, proposal.id};
    if (proposal.id == decision.proposal) return {Standing::State::stale, proposal.id};
    if (iou < likeness) continue;
    likeness = iou;
    standing.proposal = proposal.id;
  }
  return standing;
}

}  // namespace

Decision removal_of(const Found& proposal, std::string reason, cv::Size image) {
  return {proposal.id, proposal.label, std::move(reason), hash_of_mask(proposal.mask, image),
          PackedMask::of(proposal.mask)};
}

std::vector<Standing> apply_decisions(std::span<const Decision> decisions, std::span<const Query> queries,
                                      Selection& selection, cv::Size image) {
  std::vector<Standing> standings;
  std::set<std::size_t> removed;
  for (const Decision& decision : decisions) {
    const Standing& standing = standings.emplace_back(standing_of(decision, queries, selection.proposals, image));
    if (standing.state == Standing::State::applies) removed.insert(standing.proposal);
  }
  std::set<std::size_t> in_doubt;
  for (Standing& standing : standings) {
    if (standing.state != Standing::State::stale) continue;
    if (removed.contains(standing.proposal)) standing.state = Standing::State::superseded;
    in_doubt.insert(standing.proposal);
  }
  for (Found& proposal : selection.proposals) {
    if (removed.contains(proposal.id)) selection.verdict_on(proposal.place).fate = Fate::removed;
    if (in_doubt.contains(proposal.id)) proposal.flags.emplace_back("review_decision_stale");
  }
  std::erase_if(selection.proposals, [&](const Found& proposal) { return removed.contains(proposal.id); });
  return standings;
}

}  // namespace editgauge::objects
