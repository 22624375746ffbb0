#include "sam_metrics.hpp"

namespace editgauge::test {
namespace {

/// For tests/fixtures/three_colours.cpp: each candidate is the left of rows 5 to 14, as wide as `widths` says.
Image candidates(const cv::Vec3i& widths, const cv::Vec3b& scores) {
  const cv::Mat3b rgb(20, 100, cv::Vec3b());
  for (int colour = 0; colour < 3; ++colour) {
    cv::Scalar paint;
    paint[colour] = 255;
    rgb(cv::Rect(0, 5, widths[colour], 10)) += paint;
  }
  rgb(cv::Rect(0, 0, 1, 1)).setTo(scores);
  return Image::from_rgb(rgb);
}

Score score_of(const std::string& metric, const Image& ref, const Image& edited, const Json& params = {}) {
  return testing::score({{fixture("three_colours")}, "sam-pipe", metric, {{"backend", "colours"}}, params},
                        {.ref = ref, .edited = edited, .boxes = {{0, 0, 100, 20}}});
}

const std::vector<std::string> ambiguous{"ambiguous_mask"};

TEST_CASE("stable_iou holds the edit to the reference's candidate and the flip is flagged") {
  const Image ref = candidates({20, 80, 50}, {10, 90, 20});
  for (const cv::Vec3b& scores : {cv::Vec3b(90, 88, 20), cv::Vec3b(90, 10, 20)}) {  // A near-tie, and none.
    const Image edited = candidates({20, 60, 50}, scores);
    CHECK(value_of(score_of("iou", ref, edited)) == 0.25);
    CHECK(score_of("iou", ref, edited).flags == ambiguous);

    const Score stable = score_of("stable_iou", ref, edited);
    CHECK(value_of(stable) == 0.75);
    CHECK(stable.flags == ambiguous);
    CHECK(stable.evidence.boxes.at(0).edited.value().chosen == 1);
    CHECK(stable.evidence.boxes.at(0).facts["overruled_candidate"] == 0);
    CHECK(value_of(score_of("area_ratio", ref, edited)) == 0.25);
    CHECK(value_of(score_of("area_ratio", ref, edited, {{"candidate", "reference"}})) == 0.75);
  }
}

TEST_CASE("a runner-up is ambiguous only if it is within 0.005 and would move the value by more than 0.05") {
  const Image clear = candidates({20, 100, 50}, {10, 90, 20});
  const auto is_flagged = [&](int width, uchar score) {
    const Image doubtful = candidates({width, 100, 50}, {score, 90, 20});
    const bool in_the_edit = score_of("iou", clear, doubtful).flags == ambiguous;
    CHECK(in_the_edit == (score_of("iou", doubtful, clear).flags == ambiguous));
    return in_the_edit;
  };
  CHECK(is_flagged(94, 86));
  CHECK_FALSE(is_flagged(96, 86));
  CHECK_FALSE(is_flagged(20, 84));
}

TEST_CASE("refined_iou sends each image's best logits back with the box for one mask") {
  const Score score =
      score_of("refined_iou", candidates({20, 80, 50}, {10, 90, 20}), candidates({20, 80, 60}, {10, 20, 90}));
  CHECK(value_of(score) == 0.75);
  CHECK(score.evidence.boxes.at(0).ref.value().mask.area == 80 * 5);
  CHECK(score.evidence.boxes.at(0).edited.value().chosen == 2);
}

}  // namespace
}  // namespace editgauge::test
