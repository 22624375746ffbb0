#include "search/propose.hpp"

#include <algorithm>

#include "search/refinement.hpp"

namespace editgauge::objects {
namespace {

constexpr double least_share_in_a_parent = 0.85;

}  // namespace

Selection propose(const Search& search, cv::Size image, std::span<const Query> queries, const Oracle& oracle) {
  Selector selector(search, image, queries);
  oracle.answer_all(queries, "Searching", std::bind_front(&Selector::add, &selector));
  Selection selection = std::move(selector).finish();
  if (search.refining.enabled) refine(selection.proposals, search, image, oracle);
  return selection;
}

void add_flags(Selection& selection, const Search& search) {
  const Neighbourhood neighbourhood = neighbourhood_of(selection.proposals);
  for (Found& proposal : selection.proposals) {
    const auto surrounds_it = [&](std::size_t i) {
      const Found& other = selection.proposals[i];
      return other.label == proposal.label && other.mask.area() > proposal.mask.area() &&
             share_within(proposal.mask, other.mask) >= search.merging.containment;
    };
    const auto holds_it = [&](const Found& parent) {
      return share_within(proposal.mask, parent.mask) >= least_share_in_a_parent;
    };
    if (proposal.source != Source::text) proposal.flags.emplace_back("point_semantics_unverified");
    if (std::ranges::any_of(neighbourhood.meeting(proposal.mask.bounds()), surrounds_it))
      proposal.flags.emplace_back("inside_larger_same_label_proposal");
    if (!search.parents.empty() && std::ranges::none_of(selection.parents, holds_it))
      proposal.flags.emplace_back("outside_whole_object_proposals");
  }
}

}  // namespace editgauge::objects
