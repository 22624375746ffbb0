#include <editgauge/mask_processor.hpp>
#include <limits>

#include "helpers.hpp"
#include "property.hpp"

namespace editgauge::test {
namespace {

const cv::Size size(40, 30);

Box any_box() {
  const auto corner = [] { return any_of(-40, 200) / 4.0; };
  return {corner(), corner(), corner(), corner()};
}

Request request_for(Scope scope, std::vector<Box> boxes) {
  return {.ref = picture(size), .edited = picture(size), .boxes = std::move(boxes), .scope = scope};
}

Mask mask_of(const std::vector<Box>& boxes) { return MaskProcessor::scope_mask(request_for(Scope::edit_area, boxes)); }

TEST_CASE("a box says why it marks nothing") {
  const auto defect = [](const Box& box) { return box.defect(size).value_or("none"); };
  CHECK(defect({-5, -5, 100, 100}) == "none");
  CHECK(defect({39.5, 0, 40, 1}) == "none");
  CHECK(defect({10, 0, 5, 5}) == Has("reversed"));
  CHECK(defect({5, 5, 9, 5}) == Has("no area"));
  CHECK(defect({40, 0, 50, 10}) == Has("outside the 40x30 image"));
  CHECK(defect({-9, 0, 0, 10}) == Has("outside"));
  CHECK(defect({0, 0, std::numeric_limits<double>::quiet_NaN(), 1}) == Has("finite"));
}

TEST_CASE("a box covers half-open ranges with fractions dropped") {
  CHECK(Box{1.9, 2, 4.9, 3}.pixels(size) == cv::Rect(1, 2, 3, 1));
  CHECK(Box{-1e300, -1, 1e300, 31}.pixels(size) == cv::Rect(0, 0, 40, 30));
  CHECK(Box{9, 9, 1, 1}.pixels(size).empty());
}

TEST_CASE("the edit area is the union of the boxes and the unedit area is the rest") {
  check_property(
      [] {
        Request request = request_for(Scope::edit_area, {any_box(), any_box()});
        request.edited_boxes = {any_box()};
        const Mask inside = MaskProcessor::scope_mask(request);
        request.scope = Scope::unedit_area;
        const Mask outside = MaskProcessor::scope_mask(request);
        for (int y = 0; y < size.height; ++y) {
          for (int x = 0; x < size.width; ++x) {
            const auto covers = [&](const Box& box) {
              return box.x1 < x + 1 && x + 1 <= box.x2 && box.y1 < y + 1 && y + 1 <= box.y2;
            };
            const bool covered =
                covers(request.boxes[0]) || covers(request.boxes[1]) || covers(request.edited_boxes[0]);
            RC_ASSERT(inside.pixels()(y, x) == (covered ? 255 : 0) && outside.pixels()(y, x) == (covered ? 0 : 255));
          }
        }
      },
      60);
}

TEST_CASE("a patch is in scope if more than the threshold of it is") {
  // Stretched to 80x30, the box covers the first patch, a tenth of the second, and a fifth of the one below the first.
  const Request request = request_for(Scope::edit_area, {{0, 0, 5.5, 12}});
  const Mask patches = MaskProcessor::patch_mask(request, {80, 30}, 10);
  CHECK(patches.size() == cv::Size(8, 3));
  CHECK(patches.area() == 2);
  CHECK(patches.pixels()(1, 0) == 255);
  CHECK(MaskProcessor::patch_mask(request, {80, 30}, 10, 0.05).area() == 3);
  CHECK(MaskProcessor::patch_mask(request_for(Scope::unedit_area, request.boxes), {80, 30}, 10).area() == 23);
}

TEST_CASE("the IoU of two boxes' masks is the IoU of the rectangles") {
  check_property([] {
    const Box first = any_box();
    const Box second = any_box();
    const int both = (first.pixels(size) & second.pixels(size)).area();
    const int either = first.pixels(size).area() + second.pixels(size).area() - both;
    RC_ASSERT(iou(mask_of({first}), mask_of({second})) == (either == 0 ? 1.0 : static_cast<double>(both) / either));
  });
}

TEST_CASE("masks of different sizes or of several channels are errors") {
  CHECK(error_of([] { iou(mask_of({}), Mask(cv::Mat1b(2, 2, 1))); }) == Has("40x30", "2x2"));
  CHECK(error_of([] { Mask(picture(size).rgb()); }) == Has("one channel"));
}

TEST_CASE("any mask comes back from its run lengths") {
  check_property([] {
    const Mask mask = mask_of({any_box(), any_box(), any_box()});
    RC_ASSERT(cv::norm(decode(encode(mask)).pixels(), mask.pixels()) == 0);
  });
  CHECK(error_of([] { decode({.size = size, .counts = "52"}); }) == Has("do not add up"));
}

TEST_CASE("every convention gives the same box") {
  const cv::Size image(200, 100);
  const Box expected{58, 29, 100, 50};
  using enum BoxFormat;
  CHECK(BoxConvention{xyxy}.read({58, 29, 100, 50}, image) == expected);
  CHECK(BoxConvention{xywh}.read({58, 29, 42, 21}, image) == expected);
  CHECK(BoxConvention{cxcywh}.read({79, 39.5, 42, 21}, image) == expected);
  CHECK(BoxConvention{yxyx}.read({29, 58, 50, 100}, image) == expected);
  CHECK(BoxConvention{xyxy, BoxUnits::unit}.read({0.29, 0.29, 0.5, 0.5}, image) == expected);
  CHECK(BoxConvention{cxcywh, BoxUnits::unit}.read({0.395, 0.395, 0.21, 0.21}, image) == expected);
  CHECK(BoxConvention{yxyx, BoxUnits::thousandths}.read({290, 290, 500, 500}, image) == expected);
}

TEST_CASE("boxes that look like another convention get advice and a few bad ones do not") {
  const auto advice = [](const std::vector<WrittenBox>& boxes) {
    ConventionSurvey survey({});
    survey.add(boxes, {640, 320});
    return survey.advice().value_or("none");
  };
  CHECK(advice({{0.1, 0.2, 0.5, 0.9}}) == Has("would as xyxy in unit"));
  CHECK(advice({{100, 200, 900, 950}}) == Has("would as xyxy in thousandths"));
  CHECK(advice({{300, 200, 50, 40}, {10, 10, 100, 100}}) == Has("only 1 of 2", "would as xywh in pixels"));
  CHECK(advice({{200, 400, 300, 600}}) == Has("would as yxyx in pixels"));
  std::vector<WrittenBox> mostly_sound(9, {10, 10, 100, 100});
  mostly_sound.push_back({600, 10, 700, 100});
  CHECK(advice(mostly_sound) == "none");
}

TEST_CASE("run lengths equal pycocotools'") {
  const Json values = read_json(data_file("values.json"));
  for (const Json& expected : values["run_lengths"]) {
    const cv::Mat1b pixels(200, 300, uchar{0});
    for (const Json& box : expected["boxes"])
      pixels(Box{box[0], box[1], box[2], box[3]}.pixels(pixels.size())).setTo(1);
    const EncodedMask encoded = encode(Mask(pixels));
    CHECK(encoded.counts == expected["counts"].get<std::string>());
    CHECK(encoded.area == expected["area"].get<int>());
  }
}

}  // namespace
}  // namespace editgauge::test
