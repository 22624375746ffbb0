#include "common/grounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace editgauge::grounding {
namespace {

// Shares of the image's area.
constexpr double least_area = 0.005;
constexpr double most_area = 0.9;

constexpr double most_edited_share = 0.3;  // Of a kept object's box.
constexpr double most_overlap = 0.5;       // Of two kept objects' boxes.

}  // namespace

bool is_global(std::string_view kind) {
  return kind == "style" || kind == "weather" || kind == "tone" || kind == "view";
}

Preparation without_region(std::string_view kind, std::string reason) {
  if (reason.empty()) reason = fmt::format("the edit is global: it changes the {} of the whole picture", kind);
  return {.null = Null{NullKind::not_applicable, std::move(reason)}, .facts = {{"kind", kind}}};
}

Option keep_option() {
  return {"keep", OptionType::integer, "the most other objects to give the role keep", 4, false, {0, 100}};
}

void add_objects_to_keep(std::vector<FoundObject> candidates, std::size_t most, cv::Size image,
                         std::vector<FoundObject>& objects) {
  const std::size_t end = objects.size() + most;
  // Large and sure ones first.
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const FoundObject& one) { return one.score * std::pow(one.box.area(), 0.1); });
  for (FoundObject& candidate : candidates) {
    const double area = candidate.box.area();
    double edited_area = 0;
    bool is_repeated = false;
    for (const FoundObject& other : objects) {
      if (other.role == Role::edit && !other.is_in_edit) edited_area += other.box.intersection(candidate.box).area();
      is_repeated |= other.role == Role::keep && iou(other.box, candidate.box) > most_overlap;
    }
    if (objects.size() == end) return;
    if (area < least_area * image.area() || area > most_area * image.area() || edited_area > most_edited_share * area ||
        is_repeated)
      continue;
    candidate.role = Role::keep;
    objects.push_back(std::move(candidate));
  }
}

FoundObject whole_background(cv::Size image) {
  return {.label = "background", .box = {0, 0, 1.0 * image.width, 1.0 * image.height}};
}

}  // namespace editgauge::grounding
