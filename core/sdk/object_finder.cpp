#include <editgauge/object_finder.hpp>

#include "objects/plan.hpp"
#include "objects/propose.hpp"
#include "support/shared_cache.hpp"

namespace editgauge {
namespace {

using namespace objects;

struct Proposals {
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 1024;  // For its key and its bookkeeping.
    for (const Proposal& proposal : all) total += sizeof proposal + proposal.mask.pixels().total();
    return total;
  }

  std::vector<Proposal> all;
};

Json memo_of(const std::vector<Proposal>& proposals) {
  Json memo = Json::array();
  for (const auto& [mask, label, score, tile, flags] : proposals)
    memo.push_back(Json::array({to_json(PackedMask::of(mask)), label, score, to_json(tile), flags}));
  return memo;
}

std::vector<Proposal> proposals_from(const Json& memo) {
  std::vector<Proposal> proposals;
  for (const Json& kept : memo) {
    proposals.push_back(
        {packed_mask_from(kept.at(0)).unpacked(), kept.at(1), kept.at(2), rectangle_from(kept.at(3)), kept.at(4)});
  }
  return proposals;
}

}  // namespace

struct ObjectFinder::State {
  explicit State(const Options& options) : search(read_search(options)) {}

  Search search;
  SharedCache<Proposals> recent{std::size_t{64} << 20};
};

ObjectFinder::ObjectFinder(const Options& options, const SamSegmentationMixin& segmenter, Context& context)
    : segmenter_(segmenter), context_(context), state_(std::make_shared<State>(options)) {
  require_backend_for_text(options);
}

std::optional<std::string> ObjectFinder::refusal(cv::Size image) const {
  return objects::refusal(Plan(state_->search, image).cost(), state_->search.budget);
}

std::vector<Proposal> ObjectFinder::proposals(const Image& image) const {
  const auto find = [&] {
    const Search& search = state_->search;
    const Plan plan(search, image.size());
    require_budget(plan.cost(), search.budget);
    require_abilities(search, segmenter_.abilities());
    const Oracle model{[&](const Query& query) { return ask(segmenter_, image, query); }};
    Selection selection = propose(search, image.size(), plan.queries(), model);
    add_flags(selection, search);

    auto found = std::make_shared<Proposals>();
    for (const Found& one : selection.proposals)
      found->all.push_back({one.mask, one.label, one.score, one.tile, one.flags});
    return found;
  };
  return state_->recent.get(image.digest(), find)->all;
}

std::vector<Proposal> ObjectFinder::remembered_proposals(const Image& image) const {
  return proposals_from(context_.memo("proposals " + image.digest(), [&] { return memo_of(proposals(image)); }));
}

}  // namespace editgauge
