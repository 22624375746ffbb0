#include "boxes.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>

namespace editgauge::parser_grounder {

cv::Size Convention::size_to_send(cv::Size image, int longest_side) const {
  const double factor = std::min(1.0, 1.0 * longest_side / std::max(image.width, image.height));
  // Qwen2.5-VL sees cells of 28 pixels, and at least four of them.
  const int cell = is_in_pixels ? 28 : 1;
  const auto fitted = [&](int side) { return cell * std::max(is_in_pixels ? 2 : 1, cvRound(factor * side / cell)); };
  return {fitted(image.width), fitted(image.height)};
}

Json Convention::schema(std::span<const std::string> labels) const {
  const auto object_of = [](const Json& properties) {
    Json object{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    for (const auto& property : properties.items()) object["required"].push_back(property.key());
    return object;
  };
  const Json box{{"type", "array"}, {"items", {{"type", "integer"}}}, {"minItems", 4}, {"maxItems", 4}};
  const Json found = object_of({{"label", {{"type", "string"}, {"enum", labels}}}, {field, box}});
  return object_of({{"objects", {{"type", "array"}, {"items", found}}}});
}

std::vector<FoundObject> Convention::objects_in(const Json& reply, std::span<const std::string> labels, cv::Size sent,
                                                cv::Size image) const {
  const Json& list = reply.contains("objects") ? reply.at("objects") : reply;
  if (!list.is_array()) throw Error("it has no list of boxes");
  const cv::Size2d whole = is_in_pixels ? sent : cv::Size(1000, 1000);
  std::vector<FoundObject> objects;
  for (const Json& item : list) {
    if (!item.contains(field)) throw Error("a box has no {}; check box_convention", field);
    if (std::ranges::count(labels, item.value("label", Json()), [](const std::string& label) { return Json(label); }) ==
        0)
      throw Error("it has a label that was not asked for");
    const Json& numbers = item.at(field);
    if (numbers.is_null()) continue;
    if (!numbers.is_array() || numbers.size() != 4 ||
        !std::all_of(numbers.begin(), numbers.end(), std::mem_fn(&Json::is_number)))
      throw Error("a box is not four numbers");
    const double largest = *std::max_element(numbers.begin(), numbers.end());
    if ((largest > 0 && largest <= 1) || largest > 1.1 * std::max(whole.width, whole.height))
      throw Error("its boxes do not count {}; check box_convention", is_in_pixels ? "pixels" : "thousandths");
    const std::size_t x = is_y_first ? 1 : 0;
    const auto column = [&](std::size_t i) { return std::trunc(numbers[i].get<double>() / whole.width * image.width); };
    const auto row = [&](std::size_t i) { return std::trunc(numbers[i].get<double>() / whole.height * image.height); };
    const Box box{std::min(column(x), column(x + 2)), std::min(row(1 - x), row(3 - x)),
                  std::max(column(x), column(x + 2)), std::max(row(1 - x), row(3 - x))};
    if (!box.defect(image)) objects.push_back({.label = item.at("label"), .box = box});
  }
  return objects;
}

}  // namespace editgauge::parser_grounder
