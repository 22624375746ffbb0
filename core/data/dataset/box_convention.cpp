#include "dataset/box_convention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/names.hpp"

namespace editgauge {
namespace {

Box corners_of(const WrittenBox& numbers, BoxFormat format) {
  const auto [a, b, c, d] = numbers;
  if (format == BoxFormat::xywh) return {a, b, a + c, b + d};
  if (format == BoxFormat::cxcywh) return {a - c / 2, b - d / 2, a + c / 2, b + d / 2};
  return format == BoxFormat::yxyx ? Box{b, a, d, c} : Box{a, b, c, d};
}

bool fits(const Box& box, cv::Size image) {
  const bool is_a_speck = box.x2 - box.x1 <= 1 && box.y2 - box.y1 <= 1;
  return !box.defect(image) && !reaches_outside(box, image) && !is_a_speck;
}

}  // namespace

Box BoxConvention::read(const WrittenBox& numbers, cv::Size image) const {
  Box box = corners_of(numbers, format);
  constexpr std::array whole_sides{0, 1, 1000, 100};
  if (const int side = whole_sides.at(static_cast<std::size_t>(units)); side > 0)
    box = box.rescaled({side, side}, image);
  // 0.29 * 100 is 28.999…, and a scope drops fractions.
  for (double* corner : {&box.x1, &box.y1, &box.x2, &box.y2}) {
    if (std::abs(*corner - std::round(*corner)) < 1e-6) *corner = std::round(*corner);
  }
  return box;
}

std::vector<Box> BoxConvention::read(std::span<const WrittenBox> boxes, cv::Size image) const {
  std::vector<Box> read_boxes;
  for (const WrittenBox& numbers : boxes) read_boxes.push_back(read(numbers, image));
  return read_boxes;
}

bool reaches_outside(const Box& box, cv::Size image) {
  return std::min({box.x1, box.x2, box.y1, box.y2}) < -0.5 || std::max(box.x1, box.x2) > image.width + 0.5 ||
         std::max(box.y1, box.y2) > image.height + 0.5;
}

ConventionSurvey::ConventionSurvey(BoxConvention declared) {
  for (const BoxUnits units : {BoxUnits::pixels, BoxUnits::unit, BoxUnits::percent, BoxUnits::thousandths}) {
    for (const BoxFormat format : {BoxFormat::xyxy, BoxFormat::xywh, BoxFormat::cxcywh, BoxFormat::yxyx})
      tallies_.push_back({{format, units, declared.is_declared}});
  }
  std::ranges::stable_sort(tallies_, {}, [&](const Tally& tally) {
    return (tally.convention.format == declared.format ? 0 : 1) + (tally.convention.units == declared.units ? 0 : 1);
  });
}

void ConventionSurvey::add(std::span<const WrittenBox> boxes, cv::Size image, bool may_be_xywh) {
  boxes_ += boxes.size();
  may_be_xywh_ |= may_be_xywh;
  for (const WrittenBox& numbers : boxes) {
    const double largest = std::ranges::max(numbers);
    const bool has_fraction = std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); });
    plausible_ += fits(tallies_.front().convention.read(numbers, image), image + image / 4) ? 1U : 0U;
    // A box that was drawn or detected may reach a little past the edge.
    fit_percentages_ &= largest <= 110 && std::min(image.width, image.height) >= 300;
    fractional_ += has_fraction ? 1U : 0U;
    specks_ += has_fraction && largest <= 1.1 ? 1U : 0U;
  }
  for (Tally& tally : tallies_) {
    for (const WrittenBox& numbers : boxes)
      tally.fitting += fits(tally.convention.read(numbers, image), image) ? 1U : 0U;
  }
}

std::optional<std::string> ConventionSurvey::refusal() const {
  constexpr std::size_t enough_boxes = 5;
  const Tally& declared = tallies_.front();
  const Tally& as_coco =
      *std::ranges::find(tallies_, BoxFormat::xywh, [](const Tally& tally) { return tally.convention.format; });
  if (may_be_xywh_ && as_coco.fitting >= declared.fitting && as_coco.fitting > 0)
    return "'bbox' may be x1, y1, x2, y2, or COCO's x, y, width, height; set dataset.box_format to xyxy or xywh";
  if (declared.convention.is_declared || boxes_ == 0) return std::nullopt;
  if (2 * specks_ >= boxes_) {
    return fmt::format(
        "{} of {} boxes are no larger than a pixel; for numbers from 0 to 1, set dataset.box_units to unit", specks_,
        boxes_);
  }
  if (fit_percentages_ && boxes_ > 1 && 2 * fractional_ >= boxes_)
    return "the boxes look like percentages; set dataset.box_units to percent or pixels, and for Label Studio's boxes "
           "dataset.box_format to xywh";
  return boxes_ >= enough_boxes && 10 * plausible_ <= 8 * boxes_ ? advice() : std::nullopt;
}

std::optional<std::string> ConventionSurvey::advice() const {
  const Tally& declared = tallies_.front();
  const Tally& best = *std::ranges::max_element(tallies_, {}, &Tally::fitting);
  // A few bad boxes are just bad boxes.
  if (10 * declared.fitting > 8 * boxes_ || 10 * best.fitting < 9 * boxes_ || boxes_ == 0) return std::nullopt;
  return fmt::format(
      "only {} of {} boxes make sense in their images as {} in {}, but {} would as {} in {}; set dataset.box_format "
      "and dataset.box_units",
      declared.fitting, boxes_, name_of(declared.convention.format), name_of(declared.convention.units), best.fitting,
      name_of(best.convention.format), name_of(best.convention.units));
}

}  // namespace editgauge
