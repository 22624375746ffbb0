#include <editgauge/object_finder.hpp>
#include <editgauge/shared_cache.hpp>

#include "search/plan.hpp"
#include "search/propose.hpp"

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
  std::optional<std::string> refusal;  ///< kept too, since it takes a whole search to count the close-ups
};

Json proposals_memo(const std::vector<Proposal>& proposals) {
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

Proposals search_for(const Search& search, const Image& image, const SamSegmentationMixin& segmenter) try {
  const Plan plan(search, image.size());
  require_budget(plan.cost(), search.budget);
  require_abilities(search, segmenter.abilities());
  const Oracle model{[&](const Query& query) { return ask(segmenter, image, query); }};
  Selection selection = propose(search, image.size(), plan.queries(), model);
  add_flags(selection, search);

  Proposals found;
  for (const Found& one : selection.proposals)
    found.all.push_back({one.mask, one.label, one.score, one.tile, one.flags});
  return found;
} catch (const OverBudget& refusal) {
  return {.refusal = refusal.what()};
}

}  // namespace

std::vector<Option> search_options() { return declared_options(); }

SamSegmentationMixin segmenter_for_search(const Options& options, Context& context) {
  if (read_search(options).has_text()) return {options, options.group("detector"), context};
  return {options, context};
}

struct ObjectFinder::State {
  explicit State(const Options& options) : search(read_search(options)) {}

  std::shared_ptr<const Proposals> proposals(const Image& image, const SamSegmentationMixin& segmenter) {
    return recent.get(image.digest(),
                      [&] { return std::make_shared<Proposals>(search_for(search, image, segmenter)); });
  }

  Search search;
  SharedCache<Proposals> recent{std::size_t{64} << 20};
};

ObjectFinder::ObjectFinder(const Options& options, const SamSegmentationMixin& segmenter, Context& context)
    : segmenter_(segmenter), context_(context), state_(std::make_shared<State>(options)) {}

void ObjectFinder::check_size(const Options& init_config, const Options& /*runtime_params*/, cv::Size image) {
  const Search search = read_search(init_config);
  const Cost cost = Plan(search, image).cost();
  if (cost.candidates == 0) throw Error("no point of the search falls in the image; make the grid's spacing smaller");
  require_budget(cost, search.budget);
}

std::vector<std::string> ObjectFinder::warnings(cv::Size image) const { return Plan(state_->search, image).warnings; }

std::vector<Proposal> ObjectFinder::proposals(const Image& image) const {
  const std::shared_ptr<const Proposals> found = state_->proposals(image, segmenter_);
  if (found->refusal) throw OverBudget(*found->refusal);
  return found->all;
}

std::vector<Proposal> ObjectFinder::remembered_proposals(const Image& image) const {
  const Json memo = context_.memo("proposals " + image.digest(), [&] {
    const std::shared_ptr<const Proposals> found = state_->proposals(image, segmenter_);
    return found->refusal ? Json(*found->refusal) : proposals_memo(found->all);
  });
  if (memo.is_string()) throw OverBudget(memo.get<std::string>());
  return proposals_from(memo);
}

}  // namespace editgauge
