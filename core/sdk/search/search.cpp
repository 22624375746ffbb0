#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/object_finder.hpp>

#include "support/text.hpp"

namespace editgauge::objects {
namespace {

constexpr double longest_length = 1'000'000;

// An object's area, as shares of the square of its stated size.
constexpr double least_share = 1.0 / 8;
constexpr double greatest_share = 2;

Option length(const char* name, const char* help, double least = 1, Json usual = {}) {
  return {name, OptionType::integer, help, std::move(usual), false, {least, longest_length}};
}

Option count(const char* name, const char* help, Json usual = {}) {
  return {name, OptionType::integer, help, std::move(usual), false, {.lowest = 0}};
}

Option number(const char* name, const char* help, double usual, Range range = {0, 1}) {
  return {name, OptionType::number, help, usual, false, range};
}

Option group(const char* name, const char* help, std::vector<Option> members, OptionType type = OptionType::group) {
  return {.name = name, .type = type, .help = help, .members = std::move(members)};
}

template <class Value>
std::optional<Value> optional_value(const Options& options, std::string_view name) {
  return options.has(name) ? std::optional(options.get<Value>(name)) : std::nullopt;
}

std::vector<std::string> read_prompts(const Options& options, std::string_view name) {
  auto prompts = options.get_or<std::vector<std::string>>(name, {});
  if (std::ranges::any_of(prompts, [](const std::string& prompt) { return trim(prompt).empty(); }))
    throw Error("one of {} is empty; remove it", name);
  return prompts;
}

Pass read_pass(const Options& options, std::size_t place, const std::string& label) {
  Pass pass{.tile = optional_value<int>(options, "tile"),
            .overlap = options.get_or("overlap", 0),
            .grid = optional_value<int>(options, "grid"),
            .prompts = read_prompts(options, "prompts"),
            .label = options.get_or("label", label)};
  if (!pass.grid && pass.prompts.empty()) throw Error("passes[{}] asks nothing; give it a grid or prompts", place);
  if (options.has("overlap") != pass.tile.has_value())
    throw Error("passes[{}] needs both tile and overlap, or for the whole image neither", place);
  if (pass.tile && pass.overlap >= *pass.tile) {
    throw Error("passes[{}] has an overlap of {} in a tile of {}; make the overlap smaller than the tile", place,
                pass.overlap, *pass.tile);
  }
  return pass;
}

Gates read_gates(const Options& options, std::optional<double> object_size) {
  Gates gates{.text_score = options.get<double>("text_score"),
              .point_score = options.get<double>("point_score"),
              .stability = options.get<double>("stability")};
  if (object_size) {
    gates.min_area = std::llround(least_share * *object_size * *object_size);
    gates.max_area = std::llround(greatest_share * *object_size * *object_size);
  }
  gates.min_area = options.get_or("min_area", gates.min_area);
  gates.max_area = options.get_or("max_area", gates.max_area);
  if (gates.min_area > gates.max_area) {
    throw Error("no area is from {} to {}; set gates.min_area below gates.max_area{}", gates.min_area, gates.max_area,
                options.has("min_area") && options.has("max_area")
                    ? ""
                    : ", since the one that is not set follows from object_size");
  }
  return gates;
}

Refining read_refining(const Options& options) {
  return {.enabled = options.get<bool>("enabled"),
          .crop = options.get<int>("crop"),
          .score = options.get<double>("score"),
          .stability = options.get<double>("stability"),
          .iou = options.get<double>("iou"),
          .min_area_ratio = options.get<double>("min_area_ratio"),
          .max_area_ratio = options.get<double>("max_area_ratio")};
}

}  // namespace

std::vector<std::string> Search::labels() const {
  std::vector<std::string> all;
  for (const Pass& pass : passes) {
    if (std::ranges::count(all, pass.label) == 0) all.push_back(pass.label);
  }
  return all.empty() ? std::vector{label} : all;
}

Search read_search(const Options& options) {
  const Options merging = options.group("merge");
  const Options budget = options.group("budget");
  Search search{.label = options.get<std::string>("label"),
                .object_size = optional_value<double>(options, "object_size"),
                .prompts = read_prompts(options, "prompts"),
                .parents = read_prompts(options, "parents"),
                .merging = {.iou = merging.get<double>("iou"),
                            .containment = merging.get<double>("containment"),
                            .area_ratio = merging.get<double>("area_ratio")},
                .refining = read_refining(options.group("refine")),
                .budget = {.requests = budget.get<std::int64_t>("requests"),
                           .points = budget.get<std::int64_t>("points"),
                           .candidates = budget.get<std::int64_t>("candidates"),
                           .refinements = budget.get<std::int64_t>("refinements")}};
  search.gates = read_gates(options.group("gates"), search.object_size);
  for (const Options& pass : options.groups("passes"))
    search.passes.push_back(read_pass(pass, search.passes.size(), search.label));
  if (search.prompts.empty()) return search;
  // They take the place of all that a pass asks, and keep its tiles.
  for (Pass& pass : search.passes) pass = {pass.tile, pass.overlap, std::nullopt, search.prompts, search.label};
  return search;
}

bool Search::has_text() const {
  return !parents.empty() || !prompts.empty() ||
         std::ranges::any_of(passes, [](const Pass& pass) { return !pass.prompts.empty(); });
}

void require_abilities(const Search& search, const SegmenterAbilities& able) {
  if (search.has_text() && !able.text)
    throw Error(
        "the search has text prompts, and this segmenter takes no text; set detector.model_path, or remove them");
  const bool has_points = (search.passes.empty() && search.prompts.empty()) || search.refining.enabled ||
                          std::ranges::any_of(search.passes, [](const Pass& pass) { return pass.grid.has_value(); });
  if (has_points && !able.clicks) throw Error("the search has points, and this segmenter takes none; choose a SAM");
}

std::vector<Option> declared_options() {
  const Search usual;
  const Range from_one{.lowest = 1};
  std::vector<Option> options = model_options();
  options.insert(
      options.end(),
      {{.name = "label", .help = "what the objects are called", .default_value = usual.label},
       {.name = "object_size",
        .type = OptionType::number,
        .help =
            "a usual object's longer side, in pixels; the passes and the area range follow from it unless they are set",
        .range = {1, longest_length}},
       group("passes", "the looks at the image; without these or an object_size, one at the whole image",
             {length("tile", "a tile's side; unset for the whole image"),
              length("overlap", "how far neighbouring tiles overlap; make it more than an object's size", 0),
              length("grid", "the spacing of a grid of points"),
              {"prompts", OptionType::texts, "text prompts"},
              {"label", OptionType::text, "in place of the search's own"}},
             OptionType::groups),
       {"prompts", OptionType::texts, "text prompts for every pass, in place of its grid and its own prompts"},
       detector_option(),
       {"parents", OptionType::texts, "text prompts on the whole image, for the things that the objects are parts of"},
       group("gates", "what a candidate must pass",
             {count("min_area", "in pixels; by default an eighth of object_size squared"),
              count("max_area", "in pixels; by default twice object_size squared"),
              number("text_score", "the least score of an answer to text", usual.gates.text_score),
              number("point_score", "the least score of an answer to a point", usual.gates.point_score),
              number("stability", "the least stability of an answer to a point", usual.gates.stability)}),
       group("merge", "when a candidate is absorbed by a better one of its label",
             {number("iou", "if their IoU reaches this", usual.merging.iou, {0.01, 1}),
              number("containment", "or if the smaller has this share of its area in the larger",
                     usual.merging.containment, {0.01, 1}),
              number("area_ratio", "and the larger is at most this many times as big", usual.merging.area_ratio,
                     from_one)}),
       group("refine", "asking about each proposal again, close up",
             {{"enabled", OptionType::boolean, "it costs an encode for each proposal", usual.refining.enabled},
              length("crop", "the close-up's side; it grows for a large proposal", 8, usual.refining.crop),
              number("score", "the new mask's least score", usual.refining.score),
              number("stability", "its least stability", usual.refining.stability),
              number("iou", "its least IoU with the old one", usual.refining.iou, {0.01, 1}),
              number("min_area_ratio", "its least area, over the old one's", usual.refining.min_area_ratio),
              number("max_area_ratio", "its greatest", usual.refining.max_area_ratio, from_one)}),
       group("budget", "the most that one image may cost",
             {count("requests", "one for each tile and text prompt, and one for each tile with a grid",
                    usual.budget.requests),
              count("points", "in all grids", usual.budget.points),
              count("candidates", "200 for each request with text, and 3 for each point", usual.budget.candidates),
              count("refinements", "close-ups", usual.budget.refinements)})});
  return options;
}

}  // namespace editgauge::objects
