#include "property.hpp"
#include "sam_metrics.hpp"

namespace editgauge::test {
namespace {

const cv::Size frame(600, 300);

/// Each box holds a square that loses its right half.
Sample with_boxes(const std::vector<cv::Rect>& rectangles) {
  std::vector<cv::Rect> halves;
  std::vector<Box> boxes;
  for (const cv::Rect2d whole : rectangles) {
    halves.emplace_back(whole.tl(), cv::Size2d(whole.width / 2, whole.height));
    boxes.push_back({whole.x, whole.y, whole.br().x, whole.br().y});
  }
  return sample_of(picture(frame, rectangles), picture(frame, halves), boxes);
}

TEST_CASE("zoom crops a small box to six times its side within the image and leaves a large one alone") {
  const Scorer scorer(sam_entry("iou", "zoom: true"));
  Sample sample = with_boxes({{300, 100, 20, 10}, {0, 290, 10, 10}, {450, 0, 100, 10}, {100, 100, 60, 60}});
  sample.boxes.push_back({700, 0, 710, 10});
  const std::vector<BoxEvidence> boxes = scorer(sample).evidence.boxes;
  CHECK(boxes.at(0).crop == Box{250, 45, 370, 165});
  CHECK(boxes.at(1).crop == Box{0, 240, 60, 300});
  CHECK_FALSE(boxes.at(2).crop);
  CHECK(boxes.at(3).crop == Box{0, 0, 360, 300});
  CHECK(boxes.at(4).skipped == Has("outside the 600x300 image"));
  CHECK(scorer.pipeline.models().images_encoded() == 8);
}

TEST_CASE("boxes of like size that are near each other share a crop") {
  const auto encodes_for = [](const std::vector<cv::Rect>& rectangles) {
    const Scorer scorer(sam_entry("iou", "zoom: true"));
    CHECK(value_of(scorer(with_boxes(rectangles))) == 0.5);
    return scorer.pipeline.models().images_encoded();
  };
  CHECK(encodes_for({{300, 100, 20, 20}, {340, 120, 24, 24}, {280, 150, 16, 16}}) == 2);
  CHECK(encodes_for({{300, 100, 20, 20}, {400, 100, 20, 24}}) == 4);
  CHECK(encodes_for({{300, 100, 20, 20}, {324, 100, 6, 6}}) == 4);
}

TEST_CASE("with zoom every box lies in its crop at about a sixth and keeps its masks whatever the order") {
  const Scorer plain(sam_entry("iou"));
  const Scorer zoomed(sam_entry("iou", "zoom: true"));
  check_property(
      [&] {
        std::vector<cv::Rect> rectangles(any_of<std::size_t>(1, 7));
        for (cv::Rect& one : rectangles) one = {any_of(0, 550), any_of(0, 250), 2 * any_of(1, 25), any_of(1, 50)};
        Sample sample = with_boxes(rectangles);
        const std::vector<BoxEvidence> expected = plain(sample).evidence.boxes;
        const std::vector<BoxEvidence> found = zoomed(sample).evidence.boxes;
        std::ranges::reverse(sample.boxes);
        const std::vector<BoxEvidence> reversed = zoomed(sample).evidence.boxes;
        for (std::size_t i = 0; i < found.size(); ++i) {
          RC_ASSERT(found[i].ref->mask.counts == expected[i].ref->mask.counts);
          RC_ASSERT(found[i].edited->mask.counts == expected[i].edited->mask.counts);
          RC_ASSERT((found[i].crop == reversed[found.size() - 1 - i].crop));
          const double ratio =
              (found[i].crop->x2 - found[i].crop->x1) / std::max(rectangles[i].width, rectangles[i].height);
          RC_ASSERT((ratio > 4.2 && ratio < 9));
        }
      },
      40);
}

TEST_CASE("with zoom an object that has moved is in the crop in both images") {
  Sample sample =
      sample_of(picture(frame, {{100, 100, 10, 10}}), picture(frame, {{260, 130, 10, 20}}), {{98, 98, 112, 112}});
  sample.edited_boxes = {{258, 128, 272, 152}};
  const Score score = sam_score("area_ratio", sample, "zoom: true");
  CHECK(value_of(score) == 2);
  CHECK(score.evidence.boxes.at(0).crop.has_value());
}

TEST_CASE("all the metrics together encode each image or crop once however many crops there are") {
  std::vector<cv::Rect> rectangles;
  for (int i = 0; i < 10; ++i) rectangles.emplace_back(30 + 55 * i, 100, 4 + 2 * (i % 2), 1 + i / 2);
  for (const auto& [params, encodes] : {std::pair("", 2), {"zoom: true", 20}}) {
    const Scorer scorer(all_sam_entries(params));
    for (const Score& score : scorer.all(with_boxes(rectangles))) CHECK(null_of(score) == "scored");
    CHECK(scorer.pipeline.models().images_encoded() == encodes);
  }
}

}  // namespace
}  // namespace editgauge::test
