#include <opencv2/imgproc.hpp>

#include "property.hpp"
#include "sam_metrics.hpp"

namespace editgauge::test {
namespace {

/// One object moves by half its width, and a much smaller one stays.
Sample two_objects() {
  return sample_of(picture({60, 30}, {{0, 0, 20, 20}, {50, 0, 2, 2}}),
                   picture({60, 30}, {{10, 0, 20, 20}, {50, 0, 2, 2}}), {{0, 0, 40, 30}, {45, 0, 60, 10}});
}

TEST_CASE("iou is the plain mean over the boxes of the best masks' overlap") {
  const Scorer scorer(fake_iou);
  const Score score = scorer(two_objects());
  CHECK(value_of(score) == doctest::Approx((1.0 / 3 + 1) / 2));
  CHECK(score.evidence.boxes.at(0).ref.value().mask.area == 400);
  CHECK(scorer.pipeline.models().images_encoded() == 2);
}

TEST_CASE("iou prompts both images with the same box and ignores the scope") {
  Sample sample = two_objects();
  sample.edited_boxes = {{0, 0, 60, 30}, {0, 0, 60, 30}};
  const Scorer scoped("iou: {pipe_name: sam-pipe, init_config: {backend: fake}, scope: unedit_area}");
  CHECK(value_of(scoped(sample)) == value_of(Scorer(fake_iou)(two_objects())));
}

Image image_of(const Mask& mask) {
  cv::Mat rgb;
  cv::cvtColor(mask.pixels(), rgb, cv::COLOR_GRAY2RGB);
  return Image::from_rgb(rgb);
}

Sample drawn(const std::vector<cv::Rect>& before, const std::vector<cv::Rect>& after) {
  return sample_of(picture({120, 90}, before), picture({120, 90}, after), {{0, 0, 120, 90}});
}

TEST_CASE("the measures of two masks agree with SciPy on blobs that touch the edge") {
  const Json cases = read_json(data_file("values.json")).at("shapes");
  REQUIRE(cases.size() == 4);
  for (const Json& blobs : cases) {
    const cv::Size size(blobs["size"][1], blobs["size"][0]);
    const auto image = [&](std::size_t i) { return image_of(decode({.size = size, .counts = blobs["masks"][i]})); };
    for (const std::string metric : {"dice", "boundary_iou", "area_ratio", "centroid_shift", "shape_iou"}) {
      INFO(metric, " at a width of ", size.width);
      CHECK(value_of(sam_score(metric, sample_of(image(0), image(1), {{0, 0, 999, 999}}))) == exactly(blobs[metric]));
    }
  }
}

TEST_CASE("the measures are exact on drawn shapes") {
  // The diagonal is 150, so the band is 3 wide. Two squares' bands of 204 share two strips of 3 by 15.
  const Sample moved = drawn({{10, 10, 20, 20}}, {{15, 10, 20, 20}});
  CHECK(value_of(sam_score("dice", moved)) == exactly(0.75));
  CHECK(value_of(sam_score("boundary_iou", moved)) == exactly(90.0 / (2 * 204 - 90)));

  const Sample grown = drawn({{10, 10, 20, 10}}, {{35, 47, 30, 16}});
  CHECK(value_of(sam_score("area_ratio", grown)) == exactly(2.4));
  const Score shift = sam_score("centroid_shift", grown);
  CHECK(value_of(shift) == exactly(50.0 / 150));
  CHECK(shift.evidence.boxes.at(0).facts["pixels_right"] == 30);
  CHECK(shift.evidence.boxes.at(0).facts["pixels_down"] == 40);
  CHECK(value_of(sam_score("shape_iou", drawn({{0, 0, 10, 40}}, {{50, 3, 33, 33}}))) == exactly(200.0 / 600));
}

TEST_CASE("shape_iou is 1 for any shape that was moved and scaled and is the same both ways") {
  const Scorer scorer(sam_entry("shape_iou"));
  check_property(
      [&] {
        const auto any_shape = [] {
          std::vector<cv::Rect> parts(3);
          for (cv::Rect& part : parts) part = {any_of(0, 8), any_of(0, 8), any_of(1, 8), any_of(1, 8)};
          return parts;
        };
        const auto placed = [](std::vector<cv::Rect> parts) {
          const int scale = any_of(1, 5);
          const cv::Point corner(any_of(0, 60), any_of(0, 30));
          for (cv::Rect& part : parts) part = {corner + scale * part.tl(), part.size() * scale};
          return parts;
        };
        const auto one = any_shape();
        const auto other = placed(any_shape());
        RC_ASSERT(std::abs(value_of(scorer(drawn(placed(one), placed(one)))) - 1) < 1e-9);
        RC_ASSERT(std::abs(value_of(scorer(drawn(one, other))) - value_of(scorer(drawn(other, one)))) < 1e-9);
      },
      60);
}

TEST_CASE("two empty masks agree and one gives the worst value or a reason") {
  const std::vector<cv::Rect> square{{10, 10, 20, 20}};
  for (const std::string metric : {"stable_iou", "refined_iou", "dice", "boundary_iou", "area_ratio", "shape_iou"}) {
    INFO(metric);
    CHECK(value_of(sam_score(metric, drawn({}, {}))) == 1);
    CHECK(value_of(sam_score(metric, drawn(square, {}))) == 0);
  }
  CHECK(value_of(sam_score("centroid_shift", drawn({}, {}))) == 0);
  CHECK(null_of(sam_score("centroid_shift", drawn(square, {}))) == Has("the edit's mask is empty"));
  for (const char* metric : {"area_ratio", "centroid_shift", "presence"})
    CHECK(null_of(sam_score(metric, drawn({}, square))) == Has("the reference's mask is empty"));
}

TEST_CASE("the metrics for moves follow edited_coords and the others do not") {
  Sample sample = drawn({{8, 8, 24, 24}}, {{60, 30, 48, 48}});
  sample.boxes = {{4, 4, 36, 36}};
  CHECK(value_of(sam_score("presence", sample)) == 0);
  sample.edited_boxes = {{52, 22, 116, 86}};
  CHECK(value_of(sam_score("area_ratio", sample)) == 4);
  CHECK(value_of(sam_score("shape_iou", sample)) == exactly(1));
  CHECK(sam_score("centroid_shift", sample).evidence.boxes.at(0).edited_box == sample.edited_boxes[0]);
  const BoxEvidence found = sam_score("presence", sample).evidence.boxes.at(0);
  CHECK(found.value.value() > 0.95);
  CHECK(iou(decode(found.edited.value().mask),
            Mask(sample.edited.rgb().reshape(1, 120 * 90).col(0).clone().reshape(1, 90))) > 0.9);
  for (const char* metric : {"stable_iou", "refined_iou", "dice", "boundary_iou"})
    CHECK(value_of(sam_score(metric, sample)) == 0);

  sample.edited_boxes = {{90, 22, 52, 86}};
  CHECK(null_of(sam_score("shape_iou", sample)) == Has("reversed"));
  CHECK(value_of(sam_score("presence", sample)) == 0);  // It is sought where it was.
  sample.edited_boxes.push_back({0, 0, 9, 9});
  CHECK(null_of(sam_score("shape_iou", sample)) == Has("failed", "1 coords and 2 edited_coords"));
}

TEST_CASE("presence tells a kept object from a lost one and shows which part went") {
  const auto presence_of = [](const std::vector<cv::Rect>& after) {
    return sam_score("presence",
                     sample_of(picture({128, 128}, {{20, 20, 80, 40}}), picture({128, 128}, after), {{0, 0, 128, 128}}))
        .evidence.boxes.at(0);
  };
  CHECK(presence_of({{20, 20, 80, 40}}).value == 1);
  CHECK(presence_of({{23, 22, 80, 40}}).facts["cosine"] == doctest::Approx(1).epsilon(0.01));  // Shifted, but found.
  CHECK(presence_of({}).value == 0);
  CHECK(presence_of({}).edited.value().mask.area == 0);

  // The fake's features are colours, so a kept place has a cosine of 1, and a lost one of -1.
  const BoxEvidence most = presence_of({{20, 20, 56, 40}});
  CHECK(std::abs(most.facts["cosine"].get<double>() - (56.0 - 24) / 80) < 0.05);  // As near as 128 places come.
  CHECK(std::abs(most.edited.value().mask.area - std::int64_t{56} * 40) < 200);
}

TEST_CASE("a back end without features or refinement makes those metrics not applicable") {
  CHECK(null_of(Scorer(sam_entry("presence", "", "grabcut"))(two_objects())) == Has("not_applicable", "no features"));
  CHECK(null_of(Scorer(sam_entry("refined_iou", "", "grabcut"))(two_objects())) == Has("not_applicable", "refine"));
}

TEST_CASE("aggregate takes the least or the greatest or weighs by the reference's masks and leaves out skipped boxes") {
  Sample sample = two_objects();
  sample.boxes.push_back({9, 9, 1, 1});
  CHECK(value_of(sam_score("iou", sample, "aggregate: min")) == exactly(1.0 / 3));
  CHECK(value_of(sam_score("iou", sample, "aggregate: max")) == 1);
  const Score weighted = sam_score("iou", sample, "aggregate: area_weighted");
  CHECK(value_of(weighted) == exactly((400.0 / 3 + 4) / 404));
  CHECK(weighted.evidence.boxes.size() == 3);
  CHECK(value_of(sam_score("iou", drawn({}, {}), "aggregate: area_weighted")) == 1);
}

}  // namespace
}  // namespace editgauge::test
