#include "metrics.hpp"

#include <algorithm>

namespace editgauge::sam {
namespace {

struct Row {
  Metric metric;
  Recipe recipe;
};

const std::vector<Row>& rows() {
  static const Option candidate{
      .name = "candidate",
      .help = "the edit's mask is its own best candidate, or the one that won in the reference",
      .default_value = "own",
      .choices = {"own", "reference"}};
  static const std::vector<Row> all{
      {{.name = "iou",
        .aliases = {"region_iou"},
        .help = "the IoU of each image's best mask, as published",
        .range = {0, 1}},
       {overlap}},
      {{.name = "stable_iou",
        .help = "the IoU when the edit takes the candidate that won in the reference",
        .range = {0, 1}},
       {.measure = overlap, .keeps_candidate = true}},
      {{.name = "refined_iou", .help = "the IoU after each best mask is refined once", .range = {0, 1}},
       {.measure = overlap, .refinement = Refinement::once}},
      {{.name = "dice",
        .help = "twice the masks' overlap over the sum of their areas",
        .range = {0, 1},
        .options = {candidate}},
       {dice}},
      {{.name = "boundary_iou",
        .help = "the IoU of the bands inside the masks' outlines, 2% of the diagonal wide",
        .range = {0, 1},
        .options = {candidate}},
       {boundary_iou}},
      {{.name = "area_ratio",
        .help = "the edit's mask's area over the reference's",
        .direction = Direction::none,
        .range = {.lowest = 0},
        .options = {candidate}},
       {.measure = area_ratio, .follows_objects = true}},
      {{.name = "centroid_shift",
        .help = "how far the mask's centroid moved, as a share of the image's diagonal",
        .direction = Direction::lower,
        .range = {0, 1},
        .options = {candidate}},
       {.measure = centroid_shift, .follows_objects = true}},
      {{.name = "shape_iou",
        .help = "the IoU once the masks have the same centroid and area",
        .range = {0, 1},
        .options = {candidate}},
       {.measure = shape_iou, .follows_objects = true}},
      {{.name = "presence",
        .help = "whether the reference's object is still there, by SAM's features under its mask",
        .range = {0, 1}},
       {.follows_objects = true}},
  };
  return all;
}

}  // namespace

std::vector<Metric> declared_metrics() {
  const Option zoom{.name = "zoom",
                    .type = OptionType::boolean,
                    .help = "segment a box under a sixth of the image's width in a crop, which costs two more encodes",
                    .default_value = false};
  const Option aggregate{.name = "aggregate",
                         .help = "how the boxes' values become the pair's",
                         .default_value = "mean",
                         .choices = {"mean", "min", "max", "area_weighted"}};
  std::vector<Metric> metrics;
  for (const Row& row : rows()) {
    Metric& metric = metrics.emplace_back(row.metric);
    metric.needs_boxes = true;
    metric.follows_objects = row.recipe.follows_objects;
    metric.options.insert(metric.options.begin(), {zoom, aggregate});
  }
  return metrics;
}

Recipe recipe_for(const Request& request) {
  Recipe recipe = std::ranges::find(rows(), request.metric, [](const Row& row) { return row.metric.name; })->recipe;
  recipe.keeps_candidate |= request.options.json().value("candidate", "") == "reference";
  return recipe;
}

}  // namespace editgauge::sam
