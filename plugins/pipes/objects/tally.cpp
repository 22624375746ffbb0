#include "tally.hpp"

#include <algorithm>
#include <array>
#include <editgauge/mask_processor.hpp>

namespace editgauge::objects_pipe {
namespace {

struct Counts {
  int in_ref = 0;
  int in_edit = 0;
  int lost = 0;
  int gained = 0;
  int lost_parts = 0;  ///< among the lost
  int gained_parts = 0;
  int matched = 0;
  double sum_of_ious = 0;
};

Score ratio(double part, int whole, const char* otherwise) {
  return whole > 0 ? Score(part / whole) : Score::not_applicable(otherwise);
}

struct Row {
  Metric metric;
  Score (*value)(const Counts&);
};

const std::vector<Row>& rows() {
  static const std::vector<Row> all{
      {{.name = "object_recall", .help = "the share of the reference's proposals that are not lost", .range = {0, 1}},
       [](const Counts& counts) {
         return ratio(counts.in_ref - counts.lost, counts.in_ref, "the reference has no proposal in the scope");
       }},
      {{.name = "object_precision", .help = "the share of the edit's proposals that are not new", .range = {0, 1}},
       [](const Counts& counts) {
         return ratio(counts.in_edit - counts.gained, counts.in_edit, "the edit has no proposal in the scope");
       }},
      {{.name = "matched_iou", .help = "the mean IoU of the proposals that match", .range = {0, 1}},
       [](const Counts& counts) {
         return ratio(counts.sum_of_ious, counts.matched, "no proposals in the scope match");
       }},
      {{.name = "count_change", .help = "new objects less lost ones", .direction = Direction::none},
       [](const Counts& counts) {
         const int change = (counts.gained - counts.gained_parts) - (counts.lost - counts.lost_parts);
         return counts.in_ref + counts.in_edit > 0 ? Score(change)
                                                   : Score::not_applicable("neither image has a proposal in the scope");
       }},
  };
  return all;
}

BoxEvidence evidence_of(const Object& object, cv::Size image) {
  const auto mask_of = [&](const Proposal& proposal) {
    return MaskEvidence{.mask = encode(proposal.mask, image),
                        .scores = {static_cast<float>(proposal.score)},
                        .facts = {{"label", proposal.label}}};
  };
  const cv::Rect2d bounds = object.proposal().mask.bounds();
  BoxEvidence box{.box = {bounds.x, bounds.y, bounds.br().x, bounds.br().y}, .value = object.iou};
  if (object.ref) box.ref = mask_of(*object.ref);
  if (object.edited) box.edited = mask_of(*object.edited);
  if (object.outcome == Outcome::found_again) {
    // In both images, or the report would draw it as lost or new.
    (object.ref ? box.edited : box.ref) = MaskEvidence{.mask = encode(object.proposal().mask, image)};
    box.value = object.presence;
  }
  constexpr std::array names{"lost", "new", "found_again", "matched"};
  box.facts = {{names.at(static_cast<std::size_t>(object.outcome)), true}};
  if (object.presence) box.facts["presence"] = *object.presence;
  return box;
}

}  // namespace

std::vector<Metric> declared_metrics() {
  std::vector<Metric> metrics;
  for (const Row& row : rows()) metrics.emplace_back(row.metric).uses_scope = true;
  return metrics;
}

Score tally(const Census& census, const Request& request) {
  const Patch scope(MaskProcessor::scope_mask(request));
  Census seen;
  std::ranges::copy_if(census, std::back_inserter(seen), [&](const Object& object) {
    // An object that the edit area just halves belongs to that, so that each is in one of the two scopes.
    const double share = share_within(object.proposal().mask, scope);
    return object.outcome != Outcome::trace && (request.scope == Scope::edit_area ? share >= 0.5 : share > 0.5);
  });
  std::ranges::stable_sort(seen, {}, [](const Object& object) { return std::pair(object.outcome, object.iou); });

  Counts counts;
  Evidence evidence;
  for (const Object& object : seen) {
    counts.in_ref += object.ref ? 1 : 0;
    counts.in_edit += object.edited ? 1 : 0;
    counts.lost += object.outcome == Outcome::lost ? 1 : 0;
    counts.gained += object.outcome == Outcome::gained ? 1 : 0;
    counts.matched += object.outcome == Outcome::matched ? 1 : 0;
    counts.sum_of_ious += object.iou;
    if (object.is_part) {
      ++(object.outcome == Outcome::lost ? counts.lost_parts : counts.gained_parts);
    } else {
      evidence.boxes.push_back(evidence_of(object, request.ref.size()));
    }
  }
  evidence.facts = {{"ref_proposals", counts.in_ref},
                    {"edited_proposals", counts.in_edit},
                    {"matched", counts.matched},
                    {"lost", counts.lost},
                    {"new", counts.gained},
                    {"lost_parts", counts.lost_parts},
                    {"new_parts", counts.gained_parts}};

  Score score =
      std::ranges::find(rows(), request.metric, [](const Row& row) { return row.metric.name; })->value(counts);
  score.evidence = std::move(evidence);
  return score;
}

}  // namespace editgauge::objects_pipe
