#include "search/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace editgauge::objects {
namespace {

/// Along the longer side, if nothing is known of the objects.
constexpr int usual_points = 16;

// In object sizes. The overlap holds an object that is well above the usual size, and a point falls even on a slim one.
constexpr double derived_overlap = 2;
constexpr double derived_spacing = 0.5;

int longer_side(cv::Size size) { return std::max(size.width, size.height); }

int whole_pixels(double length) { return std::max(1, static_cast<int>(length)); }

Pass derived_pass(const Search& search, cv::Size image) {
  // No wider than a strip of an image, or no point would fall in it.
  const auto spacing = [&](double length) { return std::min({whole_pixels(length), image.width, image.height}); };
  if (!search.object_size) return {.grid = spacing(1.0 * longer_side(image) / usual_points), .label = search.label};
  const double size = *search.object_size;
  Pass pass{.grid = spacing(derived_spacing * size), .label = search.label};
  if (const int tile = whole_pixels(objects_across_a_tile * size); tile < longer_side(image)) {
    pass.tile = tile;
    pass.overlap = whole_pixels(derived_overlap * size);
  }
  return pass;
}

std::vector<std::string> warnings_for(const PlannedPass& planned, std::size_t place,
                                      std::optional<double> object_size) {
  const auto& [pass, tiling, is_parents] = planned;
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& text) { warnings.push_back(fmt::format("passes[{}]: {}", place, text)); };
  if (pass.grid && planned.cost().points == 0) warn("no point of its grid falls in a tile; make the spacing smaller");
  if (!object_size) return warnings;
  const double size = *object_size;
  if (size * objects_across_a_tile < longer_side(tiling.tile)) {
    warn(fmt::format(
        "an object of {} pixels is under a sixth of its tile of {}, and may be missed; tiles of {} would suit", size,
        longer_side(tiling.tile), whole_pixels(size * objects_across_a_tile)));
  }
  if (tiling.count() > 1 && size >= pass.overlap)
    warn(fmt::format("an object of {} pixels may lie whole in no tile; make the overlap larger than that", size));
  if (pass.grid > size)
    warn(fmt::format("an object of {} pixels may fall between the grid's points; make the spacing smaller", size));
  return warnings;
}

}  // namespace

std::vector<int> tile_origins(int length, int tile, int overlap) {
  std::vector<int> origins{0};
  const int last = length - tile;
  while (origins.back() < last) origins.push_back(std::min(origins.back() + tile - overlap, last));
  return origins;
}

Tiling::Tiling(cv::Size image, int side, int overlap)
    : tile(std::min(side, image.width), std::min(side, image.height)),
      columns(tile_origins(image.width, side, overlap)),
      rows(tile_origins(image.height, side, overlap)) {}

std::vector<cv::Rect> Tiling::tiles() const {
  std::vector<cv::Rect> all;
  for (const int y : rows) {
    for (const int x : columns) all.emplace_back(cv::Point(x, y), tile);
  }
  return all;
}

Cost PlannedPass::cost() const {
  const std::int64_t texts = tiling.count() * std::ssize(pass.prompts);
  const std::int64_t grids = pass.grid ? tiling.count() : 0;
  const int spacing = pass.grid.value_or(1);
  const std::int64_t points =
      grids * points_along(tiling.tile.width, spacing) * points_along(tiling.tile.height, spacing);
  return {.requests = texts + grids,
          .points = points,
          .candidates = texts * candidates_for_a_text + points * candidates_for_a_point};
}

Plan::Plan(const Search& search, cv::Size size) : image(size) {
  const auto tiling_of = [&](const Pass& pass) {
    return Tiling(image, pass.tile.value_or(longer_side(image)), pass.overlap);
  };
  Pass derived = derived_pass(search, image);
  derived.prompts = search.prompts;
  if (!derived.prompts.empty()) derived.grid.reset();
  for (const Pass& pass : search.passes.empty() ? std::vector{derived} : search.passes) {
    passes.push_back({pass, tiling_of(pass)});
    std::ranges::move(warnings_for(passes.back(), passes.size() - 1, search.object_size), std::back_inserter(warnings));
  }
  for (const std::string& parent : search.parents) {
    const Pass pass{.prompts = {parent}, .label = parent};
    passes.push_back({pass, tiling_of(pass), true});
  }
  if (search.object_size > longer_side(image)) {
    warnings.push_back(
        fmt::format("an object of {} pixels does not fit in the {}x{} image; give object_size in its pixels",
                    *search.object_size, image.width, image.height));
  } else if (search.gates.min_area > std::int64_t{image.width} * image.height) {
    warnings.push_back(fmt::format("no mask in the {}x{} image has {} pixels; lower gates.min_area", image.width,
                                   image.height, search.gates.min_area));
  }
}

Cost Plan::cost() const {
  Cost total;
  for (const PlannedPass& pass : passes) {
    const Cost cost = pass.cost();
    total.requests += cost.requests;
    total.points += cost.points;
    total.candidates += cost.candidates;
  }
  return total;
}

std::int64_t Plan::encodes() const {
  std::int64_t total = 0;
  for (const PlannedPass& pass : passes) {
    const bool is_first = &*std::ranges::find(passes, pass.tiling, &PlannedPass::tiling) == &pass;
    total += is_first ? pass.tiling.count() : 0;
  }
  return total;
}

std::vector<Query> Plan::queries() const {
  std::vector<Query> all;
  for (const auto& [pass, tiling, is_parents] : passes) {
    for (const cv::Rect& tile : tiling.tiles()) {
      for (const std::string& text : pass.prompts)
        all.push_back(
            {.source = Source::text, .tile = tile, .text = text, .label = pass.label, .is_parent = is_parents});
      if (pass.grid) all.push_back({.source = Source::grid, .tile = tile, .spacing = *pass.grid, .label = pass.label});
    }
  }
  return all;
}

std::vector<Excess> excesses(const Cost& cost, const Cost& budget) {
  std::vector<Excess> caps{{"requests", cost.requests, budget.requests},
                           {"points", cost.points, budget.points},
                           {"candidates", cost.candidates, budget.candidates},
                           {"refinements", cost.refinements, budget.refinements}};
  std::erase_if(caps, [](const Excess& cap) { return cap.planned <= cap.limit; });
  return caps;
}

void require_budget(const Cost& cost, const Cost& budget) {
  std::vector<std::string> clauses;
  for (const auto& [cap, planned, limit] : excesses(cost, budget))
    clauses.push_back(fmt::format("{} {} where budget.{} is {}", planned, cap, cap, limit));
  if (clauses.empty()) return;
  throw OverBudget("the plan is over budget, with {}; ask less of each image, or raise the budget",
                   fmt::join(clauses, ", "));
}

}  // namespace editgauge::objects
