#include <fmt/format.h>

#include <cmath>
#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>

#include "common/grounding.hpp"
#include "damage.hpp"

namespace editgauge::keeps {
namespace {

/// An edit also changes a thing's shadow and rim. As a share of its box's sides, and in the view's pixels.
constexpr double margin_of_box = 0.1;
constexpr int margin = 6;

/// The side of a face or a small object, in those pixels.
constexpr int spot_side = 12;
constexpr double cost_of_spot = 0.5;
constexpr double cost_of_object = 0.5;

/// A box is often a little short of its edit. What spills over counts as this share of a spot.
constexpr int reach_of_spill = 40;
constexpr double cost_of_spill = 0.25;

// Shares of the picture.
constexpr double least_outside = 0.05;
constexpr double most_guessed = 0.4;
constexpr double least_covered = 0.8;

double share_of(const cv::Mat1b& region) { return cv::mean(region)[0] / 255; }

cv::Mat1b grown(const cv::Mat& region, int by) {
  cv::Mat1b result;
  cv::dilate(region, result, cv::getStructuringElement(cv::MORPH_RECT, {2 * by + 1, 2 * by + 1}));
  return result;
}

/// The bounds of the largest patch of damage, shrunk if that is too much to pass for one edit.
cv::Rect largest_change(const cv::Mat1f& damage) {
  cv::Mat labels;
  cv::Mat1i patches;
  cv::Mat centres;
  if (cv::connectedComponentsWithStats(grown(damage > 0.5, 2), labels, patches, centres) < 2) return {};
  cv::Point largest;
  cv::minMaxLoc(patches.col(cv::CC_STAT_AREA).rowRange(1, patches.rows), nullptr, nullptr, nullptr, &largest);
  const cv::Mat1i bounds = patches.row(largest.y + 1);
  const cv::Size2d size(bounds(2), bounds(3));
  const cv::Size2d cut = size * (1 - std::min(1.0, std::sqrt(most_guessed * damage.size().area() / size.area())));
  return cv::Rect(cv::Rect2d({bounds(0) + cut.width / 2, bounds(1) + cut.height / 2}, size - cut)) &
         cv::Rect({}, damage.size());
}

/// The damage that is joined to the region, near it, and on no kept object.
cv::Mat spill_of(const cv::Mat1b& region, const cv::Mat1f& damage, const EditView& view) {
  const cv::Mat damaged = grown(damage > 0.25, 1);
  cv::Mat spill = region.clone();
  for (int step = 0; step < reach_of_spill; step += 2) spill |= grown(spill, 2) & damaged;
  for (const Box& box : view.to_keep) spill(view.pixels_of(box)) = 0;
  return spill;
}

Score by_structure(const EditView& view, const cv::Mat1b& region, std::string_view why) {
  Score score = kept_structure(view, region);
  score.evidence.facts["reasoning"] = fmt::format("{}, so this is how well the edges still match.", why);
  return score;
}

/// Only the middle of a box is surely its subject's.
Score of_subjects(const Request& request, const EditView& view) {
  std::vector<Box> subjects = request.roles.empty() ? request.boxes : view.to_keep;
  std::erase_if(subjects, [&](const Box& box) { return view.pixels_of(box).empty(); });
  if (subjects.empty()) subjects.push_back(view.box_of({{}, cv::Size2d(view.size())}));
  cv::Mat1b region(view.size(), 0);
  for (const Box& box : subjects) {
    const cv::Rect all = view.pixels_of(box);
    region(cv::Rect(all.tl() + cv::Point(all.size() / 5), all.br() - cv::Point(all.size() / 5))) = 255;
  }
  return by_structure(view, region, "Only the subject should stay");
}

Score by_damage(const Request& request, const EditView& view, const cv::Mat1b& covered, bool needs_guess) {
  const cv::Mat1f damage = damage_of(view);
  cv::Mat1b region = view.edit_region(margin_of_box);
  needs_guess |= !cv::hasNonZero(region);
  if (needs_guess) region(largest_change(damage)) = 255;
  const cv::Mat1b outside(covered & ~grown(region, margin));
  if (share_of(outside) < least_outside) return by_structure(view, covered, "The edit's region fills the picture");

  cv::Mat1f spots(view.size(), 0);
  without_rim(damage).copyTo(spots, outside);
  cv::Mat(cost_of_spill * spots).copyTo(spots, spill_of(grown(region, margin), damage, view));
  cv::blur(spots, spots, {spot_side, spot_side});
  const double spread = cv::mean(damage, outside)[0];
  const double spot = std::min(cv::norm(spots, cv::NORM_INF), 1.0);

  const cv::Size full = request.ref.size();
  std::vector<BoxEvidence> boxes{{.box = {0, 0, 1.0 * full.width, 1.0 * full.height},
                                  .value = 1 - spread,
                                  .ref = MaskEvidence{encode(Mask(outside).resized(full))},
                                  .edited = MaskEvidence{encode(Mask(outside & (damage < 0.5)).resized(full))},
                                  .facts = {{"label", "the rest"}}}};
  double object = 0;
  for (const Box& box : view.to_keep) {
    const cv::Rect place = view.pixels_of(box);
    if (place.empty() || share_of(outside(place)) < 0.25) continue;
    const double own = cv::mean(damage(place), outside(place))[0];
    boxes.push_back({.box = box, .value = 1 - own});
    object = std::max(object, own);
  }

  Score score = std::pow(1 - spread, 2) * (1 - cost_of_spot * spot) * (1 - cost_of_object * object);
  std::string reasoning =
      fmt::format("Outside {}, {:.0f}% is damaged. The worst spot counts as {:.0f}%.",
                  needs_guess ? "the largest change" : "the edit's region", 100 * spread, 100 * spot);
  if (boxes.size() > 1) reasoning += fmt::format(" In the worst kept object it is {:.0f}%.", 100 * object);
  score.evidence = {std::move(boxes), {{"reasoning", reasoning}}};
  return score;
}

Score within_overlap(const Request& request, const EditView& view, const cv::Mat1b& covered) {
  const english::Intent intent = intent_of(request);
  if (intent.kind == "view") return Score::not_applicable("the instruction asks for a new view, so nothing must stay");
  const bool has_region = cv::hasNonZero(view.edit_region(0));
  if (!request.edit_mask && intent.kind == "background") return of_subjects(request, view);
  if (!request.edit_mask && grounding::is_global(intent.kind) && (!has_region || request.roles.empty()))
    return by_structure(view, covered, "The whole picture should change");

  const bool lacks_a_box =
      std::ranges::any_of(request.prepared, [](const Json& found) { return found.contains("not_found"); });
  Score local = by_damage(request, view, covered, lacks_a_box);
  // An edit that cannot be read may be global, if most of the picture has changed.
  if (intent.kind != "unknown" || has_region || cv::mean(damage_of(view))[0] < most_guessed) return local;
  Score global = by_structure(view, covered, "The instruction was not understood, and much of the picture changed");
  global.flags.emplace_back("taken_as_global");
  return global;
}

class KeepsPipe final : public Pipe {
 public:
  [[nodiscard]] Score score(const Request& request) const override {
    const EditView view(request);
    const cv::Mat1b covered =
        request.covered ? request.covered->resized(view.size()).pixels() : cv::Mat1b(view.size(), 255);
    Score found = within_overlap(request, view, covered);
    const std::optional<double> value = found.value();
    if (!value || share_of(covered) >= least_covered) return found;
    Score cropped = *value * share_of(covered) / least_covered;
    cropped.flags = found.flags;
    cropped.evidence = std::move(found.evidence);
    cropped.evidence.facts["reasoning"].get_ref<std::string&>() +=
        fmt::format(" The edit shows only {:.0f}% of the source.", 100 * share_of(covered));
    return cropped;
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<KeepsPipe>({.key = "keeps-pipe",
                              .help = "Looks for damage to what the instruction does not name. It needs no model.",
                              .metrics = {{.name = "keeps",
                                           .help = "whether the rest was left alone; for a global edit, its structure",
                                           .range = {0, 1},
                                           .sees_regions = true}}});
}

}  // namespace editgauge::keeps
