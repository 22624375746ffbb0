#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/locator.hpp>
#include <editgauge/plugin.hpp>

#include "common/english/instruction.hpp"
#include "common/grounding.hpp"

namespace editgauge::ground {
namespace {

/// The instruction says that the object is there, so a faint match is likelier right than not.
constexpr float least_score_if_named = 0.15F;
/// In the edit, nothing says so. A match that barely passes there must not be missed in the source.
constexpr float least_score_of_a_bystander = 0.4F;
constexpr float least_score_to_keep = 0.8F;
constexpr double least_odds_of_a_twin = 0.6;  // As a share of the best box's.
constexpr std::size_t most_of_a_kind = 8;

/// An edit also changes an object's shadow and its edge. As a share of the box's side, and of the image's.
constexpr double margin_of_box = 0.05;
constexpr double margin_of_image = 0.01;

/// What to look for among the objects that should stay. An underscore stands for a space.
constexpr std::string_view common_objects =
    "person man woman child dog cat bird horse cow sheep elephant bear zebra giraffe lion monkey deer rabbit fish "
    "butterfly car bus truck motorcycle bicycle train airplane boat traffic_light street_sign sign fire_hydrant "
    "street_lamp bench trash_can house tower bridge statue tree flower potted_plant rock chair sofa bed table desk "
    "cabinet shelf door window mirror picture_frame lamp clock vase pillow toilet sink bathtub refrigerator oven "
    "microwave television laptop keyboard phone camera book bottle cup wine_glass bowl plate pot basket fork knife "
    "spoon apple banana orange pizza cake sandwich doughnut bread salad umbrella backpack handbag suitcase hat shoe "
    "ball racket skateboard surfboard kite guitar teddy_bear toy box candle";

using english::Intent;
using english::Phrase;
using Boxes = std::vector<ScoredBox>;

Box with_margin(const Box& box, cv::Size image) {
  const double x = margin_of_box * (box.x2 - box.x1) + margin_of_image * image.width;
  const double y = margin_of_box * (box.y2 - box.y1) + margin_of_image * image.height;
  return Box{box.x1 - x, box.y1 - y, box.x2 + x, box.y2 + y}.intersection(
      {0, 0, 1.0 * image.width, 1.0 * image.height});
}

FoundObject found_object(const std::string& label, const ScoredBox& found, bool is_in_edit = false) {
  const auto& [x1, y1, x2, y2] = found.box;
  return {.label = label,
          .is_in_edit = is_in_edit,
          .box = {std::floor(x1), std::floor(y1), std::ceil(x2), std::ceil(y2)},
          .score = std::round(found.score * 1000.0) / 1000};
}

/// The best box, and those that are likely right too. For one thing, they must be nearly as good as the best.
Boxes likely(Boxes boxes, bool is_one_thing) {
  const auto odds = [](const ScoredBox& one) { return one.score / (1.001 - one.score); };
  const auto is_likely = [&](const ScoredBox& one) {
    return one.score >= even_odds && (!is_one_thing || odds(one) >= least_odds_of_a_twin * odds(boxes.front()));
  };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(boxes, is_likely));
  boxes.resize(std::min(boxes.size(), std::max<std::size_t>(count, 1)));
  if (boxes.size() <= most_of_a_kind) return boxes;
  // So many are a heap or a crowd, of which the detector has missed some.
  Box all = boxes.front().box;
  for (const auto& [box, score] : boxes)
    all = {std::min(all.x1, box.x1), std::min(all.y1, box.y1), std::max(all.x2, box.x2), std::max(all.y2, box.y2)};
  return {{all, boxes.front().score}};
}

Boxes on_side(const Boxes& boxes, const std::string& side, cv::Size image) {
  if (side.empty() || boxes.empty()) return boxes;
  return {std::ranges::min(boxes, {}, [&](const ScoredBox& one) {
    const double x = one.box.x1 + one.box.x2 - image.width;
    const double y = one.box.y1 + one.box.y2 - image.height;
    if (side == "middle") return std::hypot(x, y);
    return side == "left" ? x : side == "right" ? -x : side == "top" ? y : -y;
  })};
}

bool lies_in(const Box& part, const Boxes& wholes) {
  return std::ranges::any_of(
      wholes, [&](const ScoredBox& whole) { return 2 * part.intersection(whole.box).area() >= part.area(); });
}

class Grounder final : public Preparer {
 public:
  Grounder(const Options& options, Context& context)
      : locator_(options, context),
        memory_(context),
        most_to_keep_(options.get<std::size_t>("keep")),
        vocabulary_(english::words_of(common_objects)) {
    for (std::string& name : vocabulary_) std::ranges::replace(name, '_', ' ');
  }

  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    const std::string& instruction = request.text.instruction;
    if (instruction.find_first_not_of(" \t\n") == std::string::npos)
      return grounding::without_region("unknown", "the pair has no instruction");
    const Intent intent = english::read_instruction(instruction);
    if (grounding::is_global(intent.kind)) return grounding::without_region(intent.kind);
    if (intent.kind == "unknown")
      return grounding::without_region(
          intent.kind,
          "its rules, which are for English, cannot read the instruction; give boxes, or use parser-grounder");

    Preparation found{.facts = {{"kind", intent.kind}}};
    const cv::Size size = request.ref.size();
    const auto add = [&](const Phrase& phrase, const Boxes& boxes, bool is_in_edit) {
      for (const auto& [box, score] : boxes)
        found.objects.push_back(found_object(phrase.text, {box, score}, is_in_edit));
      if (boxes.empty()) found.facts["not_found"].push_back(phrase.text);
    };
    for (const Phrase& phrase : intent.changing) add(phrase, in_source(request.ref, phrase), false);
    // Without its target, the objects to keep could include it.
    if (found.objects.empty() && !intent.changing.empty() && intent.kind != "background")
      return grounding::without_region(intent.kind,
                                       fmt::format("found no '{}' in the source", intent.changing.front().text));
    for (const Phrase& phrase : intent.appearing) add(phrase, in_edit(request, phrase, intent, found.objects), true);

    // With a new background only the subject stays: the one that is named, or else the main object.
    const bool keeps_only_subject = intent.kind == "background";
    std::vector<FoundObject> subjects;
    for (const Phrase& phrase : keeps_only_subject ? intent.staying : std::vector<Phrase>()) {
      for (const ScoredBox& box : in_source(request.ref, phrase)) subjects.push_back(found_object(phrase.text, box));
    }
    const std::size_t most =
        keeps_only_subject && subjects.empty() ? std::min<std::size_t>(most_to_keep_, 1) : most_to_keep_;
    grounding::add_objects_to_keep(subjects.empty() ? main_objects(request.ref) : subjects, most, size, found.objects);
    for (FoundObject& object : found.objects) {
      if (object.role == Role::edit) object.box = found_object("", {with_margin(object.box, size)}).box;
    }
    if (intent.kind == "background") found.objects.insert(found.objects.begin(), grounding::whole_background(size));
    return found;
  }

 private:
  /// Kept from one run to the next, so that a source is looked at once for all its edits.
  [[nodiscard]] std::vector<Boxes> remembered(const Image& source, std::span<const std::string> phrases,
                                              float least_score) const {
    const std::string key =
        Json{source.digest(), phrases, least_score}.dump(-1, ' ', false, Json::error_handler_t::replace);
    const Json kept = memory_.memo(key, [&] {
      Json lists = Json::array();
      for (const Boxes& boxes : locator_.find(source, phrases, least_score)) {
        Json& list = lists.emplace_back(Json::array());
        for (const auto& [box, score] : boxes) list.push_back({box.x1, box.y1, box.x2, box.y2, score});
      }
      return lists;
    });
    std::vector<Boxes> all;
    for (const Json& list : kept) {
      Boxes& boxes = all.emplace_back();
      for (const Json& one : list) boxes.push_back({{one.at(0), one.at(1), one.at(2), one.at(3)}, one.at(4)});
    }
    return all;
  }

  /// `find` gives the boxes for a list of phrases.
  template <class Find>
  static Boxes boxes_of(const Phrase& phrase, cv::Size image, Find find) {
    const std::vector<Boxes> found =
        find(std::array{phrase.text, phrase.head, phrase.owner.empty() ? phrase.head : phrase.owner});
    Boxes boxes = likely(found[0].empty() ? found[1] : found[0],
                         !phrase.is_plural && phrase.side.empty() && phrase.owner.empty());
    if (const Boxes owners = likely(found[2], false); !phrase.owner.empty() && !owners.empty()) {
      std::erase_if(boxes, [&](const ScoredBox& part) { return !lies_in(part.box, owners); });
      boxes = boxes.empty() ? likely(owners, true) : likely(boxes, !phrase.is_plural && phrase.side.empty());
    }
    return on_side(boxes, phrase.side, image);
  }

  [[nodiscard]] Boxes in_source(const Image& source, const Phrase& phrase) const {
    return boxes_of(phrase, source.size(), [&](std::span<const std::string> texts) {
      return remembered(source, texts, least_score_if_named);
    });
  }

  /// Those that were there before are not what the edit brought, unless they are being changed themselves.
  [[nodiscard]] Boxes in_edit(const PreparerRequest& request, const Phrase& phrase, const Intent& intent,
                              const std::vector<FoundObject>& changing) const {
    Boxes bystanders = remembered(request.ref, {&phrase.text, 1}, least_score_of_a_bystander).front();
    std::erase_if(bystanders, [&](const ScoredBox& old) {
      return std::ranges::any_of(
          changing, [&](const FoundObject& target) { return !target.is_in_edit && iou(target.box, old.box) > 0.5; });
    });
    Phrase anywhere = phrase;
    anywhere.side.clear();
    return boxes_of(
        intent.kind == "add" ? phrase : anywhere, request.ref.size(), [&](std::span<const std::string> texts) {
          std::vector<Boxes> found = locator_.find(request.edited.value(), texts, even_odds);
          for (Boxes& boxes : std::span(found).first(2)) {
            std::erase_if(boxes, [&](const ScoredBox& one) {
              return std::ranges::any_of(bystanders, [&](const ScoredBox& old) { return iou(old.box, one.box) > 0.7; });
            });
          }
          return found;
        });
  }

  [[nodiscard]] std::vector<FoundObject> main_objects(const Image& source) const {
    std::vector<FoundObject> objects;
    if (most_to_keep_ == 0) return objects;
    for (auto name = vocabulary_.begin(); const Boxes& boxes : remembered(source, vocabulary_, least_score_to_keep)) {
      for (const ScoredBox& box : boxes) objects.push_back(found_object(*name, box));
      ++name;
    }
    return objects;
  }

  Locator locator_;
  Context& memory_;
  std::size_t most_to_keep_;
  std::vector<std::string> vocabulary_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  std::vector<Option> options = locator_options();
  options.push_back(grounding::keep_option());
  plugin.add_preparer<Grounder>(
      {.key = "ground",
       .help = "Finds what an English instruction should change, and the objects that should stay.",
       .options = options,
       .reads = {"instruction"},
       .reads_edit = true,
       .gives_boxes = true});
}

}  // namespace editgauge::ground
