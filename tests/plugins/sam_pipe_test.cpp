#include "helpers.hpp"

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

}  // namespace
}  // namespace editgauge::test
