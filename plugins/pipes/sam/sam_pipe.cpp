#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <editgauge/plugin.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>

#include "aggregate.hpp"
#include "common/presence.hpp"
#include "common/text.hpp"
#include "metrics.hpp"
#include "zoom.hpp"

namespace editgauge::sam {
namespace {

/// A near-tie matters if the other candidate would move a box's value by more than this.
constexpr double notable_change = 0.05;

/// The objects of one crop, in its own frame.
struct Scene {
  Scene(const Request& request, std::span<const Object> objects, const Crop& part)
      : crop(part), ref(crop.of(request.ref)), edited(crop.of(request.edited)), covered(request.covered) {
    for (const std::size_t member : crop.members) {
      ref_boxes.push_back(crop.of(objects[member].ref));
      edited_boxes.push_back(crop.of(objects[member].edited));
    }
  }

  [[nodiscard]] Reading measure(Measure function, const MaskEvidence& before, const MaskEvidence& after) const {
    return function(in_overlap(decode(crop.restored(before).mask)), in_overlap(decode(crop.restored(after).mask)));
  }

  /// For a mask of the whole image, or of the crop.
  [[nodiscard]] Mask in_overlap(const Mask& mask) const {
    if (!covered) return mask;
    return Mask(mask.pixels() & (mask.size() == covered->size() ? covered->pixels() : covered->pixels()(crop.region)));
  }

  const Crop& crop;
  Image ref;
  Image edited;
  std::optional<Mask> covered;
  std::vector<Box> ref_boxes;
  std::vector<Box> edited_boxes;
};

bool is_ambiguous(const Scene& scene, Measure function, const BestMask& ref, const BestMask& edited) {
  if (ref.found->chosen != edited.found->chosen) return true;
  const auto would_change = [&](const MaskEvidence& before, const MaskEvidence& after) {
    const std::optional<double> usual = scene.measure(function, *ref.found, *edited.found).value;
    const std::optional<double> other = scene.measure(function, before, after).value;
    return usual && other ? std::abs(*usual - *other) > notable_change : usual != other;
  };
  return std::ranges::any_of(ref.near_ties, [&](const auto& tie) { return would_change(tie, *edited.found); }) ||
         std::ranges::any_of(edited.near_ties, [&](const auto& tie) { return would_change(*ref.found, tie); });
}

class SamPipe final : public Pipe, private SamSegmentationMixin {
 public:
  SamPipe(const Options& options, Context& context) : SamSegmentationMixin(options, context), memory_(context) {}

  [[nodiscard]] Score score(const Request& request) const override {
    const Recipe recipe = recipe_for(request);
    if (recipe.measure == nullptr && !abilities().features)
      return Score::not_applicable("the segmenter has no features");
    if (recipe.refinement != Refinement::none && !abilities().earlier_logits)
      return Score::not_applicable("the segmenter cannot refine a mask");

    const bool have_moved = recipe.follows_objects && !request.edited_boxes.empty();
    std::vector<Object> objects;
    for (const Box& box : request.boxes)
      objects.push_back({box, have_moved ? request.edited_boxes.at(objects.size()) : box});

    std::vector<BoxEvidence> boxes(objects.size());
    for (const Crop& crop : plan_crops(objects, request.ref.size(), request.options.get<bool>("zoom"))) {
      const Scene scene(request, objects, crop);
      std::vector<BoxEvidence> found = recipe.measure != nullptr ? compare(scene, recipe) : look_for(scene);
      for (std::size_t i = 0; const std::size_t member : crop.members) {
        boxes[member] = crop.restored(std::move(found[i++]));
        boxes[member].box = objects[member].ref;
        if (have_moved) boxes[member].edited_box = objects[member].edited;
      }
    }
    const bool has_doubts =
        std::ranges::any_of(boxes, [](const BoxEvidence& box) { return box.facts.contains("ambiguous"); });
    Score score = aggregate(std::move(boxes), request.options.get<std::string>("aggregate"));
    if (has_doubts) score.flags.emplace_back("ambiguous_mask");
    return score;
  }

 private:
  [[nodiscard]] std::vector<BoxEvidence> compare(const Scene& scene, const Recipe& recipe) const {
    const bool is_same = scene.edited.digest() == scene.ref.digest() && scene.edited_boxes == scene.ref_boxes;
    const std::vector<BestMask> refs = remembered_best_masks(scene.ref, scene.ref_boxes, recipe.refinement);
    const std::vector<BestMask> edits =
        is_same ? refs : best_masks(scene.edited, scene.edited_boxes, recipe.refinement);

    std::vector<BoxEvidence> boxes;
    for (std::size_t i = 0; i < refs.size(); ++i) {
      const BestMask& ref = refs[i];
      const BestMask edited = recipe.keeps_candidate && ref.found && edits[i].found
                                  ? candidate(ref.found->chosen, edits[i], scene.edited, scene.edited_boxes[i])
                                  : edits[i];
      if (!ref.found || !edited.found) {
        boxes.push_back({.skipped = ref.found ? edited.failure : ref.failure});
        continue;
      }
      auto [value, skipped, facts] = scene.measure(recipe.measure, *ref.found, *edited.found);
      if (is_ambiguous(scene, recipe.measure, ref, edits[i])) facts["ambiguous"] = true;
      if (edited.found->chosen != edits[i].found->chosen) facts["overruled_candidate"] = edits[i].found->chosen;
      boxes.push_back({.value = value, .skipped = skipped, .ref = ref.found, .edited = edited.found, .facts = facts});
    }
    return boxes;
  }

  /// Whether or not it is the best.
  [[nodiscard]] BestMask candidate(std::size_t index, const BestMask& known, const Image& image, const Box& box) const {
    if (known.found->chosen == index) return known;
    const auto tie = std::ranges::find(known.near_ties, index, &MaskEvidence::chosen);
    if (tie != known.near_ties.end()) return {.found = *tie};
    const Segmentation answer = segment_boxes(image, {&box, 1}).front();
    if (index >= answer.candidates.size())
      return {.failure = answer ? "the edit has fewer candidates" : answer.failure};
    return {.found = MaskEvidence{.mask = encode(answer.mask(index)), .scores = answer.scores(), .chosen = index}};
  }

  [[nodiscard]] std::vector<BoxEvidence> look_for(const Scene& scene) const {
    std::optional<FeatureMap> before;
    std::optional<FeatureMap> after;
    const auto map_of = [&](std::optional<FeatureMap>& map, const Image& image) -> const FeatureMap& {
      return map ? *map : map.emplace(features(image));
    };

    std::vector<BoxEvidence> boxes;
    for (const BestMask& ref : remembered_best_masks(scene.ref, scene.ref_boxes)) {
      Object object{scene.ref_boxes[boxes.size()], scene.edited_boxes[boxes.size()]};
      // Whoever could give it no box in the edit may not have found it. To skip it would hide that it is lost.
      if (object.edited.defect(scene.edited.size())) object.edited = object.ref;
      BoxEvidence& box = boxes.emplace_back(BoxEvidence{.skipped = ref.failure, .ref = ref.found});
      if (!box.skipped.empty()) continue;
      const Mask mask = scene.in_overlap(decode(ref.found->mask));
      if (mask.area() == 0) {
        box.skipped = "the reference's mask is empty";
        continue;
      }

      const Json likeness = memory_.memo(fmt::format("likeness {} {}", scene.ref.digest(), encode(mask).counts),
                                         [&] { return likeness_of(mask, map_of(before, scene.ref)); });
      const Presence presence = find_likeness(likeness, mask, object.ref, object.edited, map_of(after, scene.edited));
      box.value = presence.value;
      box.edited = MaskEvidence{.mask = encode(presence.still_there)};
      box.facts = presence.facts;
    }
    return boxes;
  }

  Context& memory_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<SamPipe>(
      reading_no_text({.key = "sam-pipe",
                       .help = "Prompts SAM with each box in both images, and compares what it finds.",
                       .options = model_options(),
                       .metrics = declared_metrics()}));
}

}  // namespace editgauge::sam
