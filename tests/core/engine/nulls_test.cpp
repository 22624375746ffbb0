// The table "Nulls" of docs/reference/scores.md, row by row.
#include "helpers.hpp"

namespace editgauge::test {
namespace {

constexpr const char* scripted_entry = "told: {pipe_name: scripted-pipe}";

struct Pictures {
  Image ref = picture({40, 30}, {{0, 0, 10, 10}});
  Image edited = picture({40, 30}, {{0, 0, 10, 5}});
  Box around_object{0, 0, 20, 20};
  Box around_nothing{20, 20, 30, 30};
  Box reversed{20, 20, 0, 0};
  Box outside{40, 0, 50, 10};
};

std::string psnr_in(const std::string& scope) { return "psnr: {pipe_name: pixel-pipe, scope: " + scope + "}"; }

TEST_CASE_FIXTURE(Pictures, "a pair without boxes is not applicable to a metric that needs them") {
  const Scorer iou(fake_iou);
  CHECK(null_of(iou(sample_of(ref, edited))) == "not_applicable: the pair has no boxes");
  CHECK(iou.pipeline.models().images_encoded() == 0);
  CHECK(null_of(Scorer(psnr_in("edit_area"))(sample_of(ref, edited))) == Has("not_applicable"));
  CHECK(null_of(Scorer(psnr_in("unedit_area"))(sample_of(ref, edited))) == Has("not_applicable"));
  CHECK(null_of(Scorer(psnr_in("none"))(sample_of(ref, edited))) == "scored");
}

TEST_CASE_FIXTURE(Pictures, "a scope with nothing left in it is not applicable") {
  const Sample covered = sample_of(ref, edited, {{0, 0, 25, 30}, {20, 0, 40, 30}});
  CHECK(null_of(Scorer(psnr_in("unedit_area"))(covered)) == "not_applicable: the boxes cover the whole image");
  CHECK(null_of(Scorer(psnr_in("edit_area"))(sample_of(ref, edited, {{1.1, 1, 1.9, 5}}))) ==
        "not_applicable: the boxes cover no pixel");
}

TEST_CASE_FIXTURE(Pictures, "a box that cannot be segmented is skipped and listed and the others are averaged") {
  cv::Mat3b poisoned = edited.rgb().clone();
  poisoned(5, 35) = {0, 0, 255};
  const Box around_poison{30, 0, 40, 10};
  const Score score = Scorer(fake_iou)(sample_of(
      ref, Image::from_rgb(poisoned), {reversed, around_object, {5, 5, 5, 9}, outside, around_poison, {0, 0, 10, 5}}));
  CHECK(value_of(score) == (0.5 + 1) / 2);
  const std::vector<BoxEvidence>& boxes = score.evidence.boxes;
  REQUIRE(boxes.size() == 6);
  CHECK(boxes[0].skipped == Has("reversed"));
  CHECK(boxes[1].value == 0.5);
  CHECK(boxes[2].skipped == Has("no area"));
  CHECK(boxes[3].skipped == Has("outside"));
  CHECK(boxes[4].skipped == Has("not finite"));
}

TEST_CASE_FIXTURE(Pictures, "a box that marks nothing is listed for a scope too") {
  const Score score = Scorer(psnr_in("unedit_area"))(sample_of(ref, edited, {reversed, around_object}));
  CHECK(value_of(score) == 100);
  REQUIRE(score.evidence.boxes.size() == 1);
  CHECK(score.evidence.boxes[0].box == reversed);
}

TEST_CASE_FIXTURE(Pictures, "a pair whose boxes are all skipped has failed") {
  const Sample unusable = sample_of(ref, edited, {reversed, outside});
  const Score score = Scorer(fake_iou)(unusable);
  CHECK(null_of(score) == Has("failed: every box was skipped", "reversed", "outside"));
  CHECK(score.evidence.boxes.size() == 2);
  CHECK(null_of(Scorer(psnr_in("unedit_area"))(unusable)) == Has("failed: every box was skipped"));

  const Image blue = flat(ref.size(), {0, 0, 255});
  CHECK(null_of(Scorer(fake_iou)(sample_of(blue, blue, {around_object}))) == Has("failed", "not finite"));
}

TEST_CASE_FIXTURE(Pictures, "a pipe that throws anything has failed and the next entry is still scored") {
  const Scorer scorer(std::string(scripted_entry) + ", l1: {pipe_name: pixel-pipe}");
  CHECK(null_of(scorer(sample_of(ref, edited, {}, "throw"))) == "failed: scripted-pipe threw: as ordered");
  const std::vector<Score> scores = scorer.all(sample_of(ref, edited, {}, "throw oddly"));
  CHECK(null_of(scores[0]) == Has("failed: scripted-pipe threw", "NotAnException"));
  CHECK(null_of(scores[1]) == "scored");
}

TEST_CASE_FIXTURE(Pictures, "a pipe that returns NaN or infinity has failed") {
  CHECK(null_of(Scorer(scripted_entry)(sample_of(ref, edited, {}, "nan"))) == "failed: scripted-pipe returned NaN");
  CHECK(null_of(Scorer(scripted_entry)(sample_of(ref, edited, {}, "-inf"))) ==
        "failed: scripted-pipe returned infinity");
}

TEST_CASE("a box whose value is not finite is skipped") {
  const Score score = Score::mean_of({{.value = NAN}, {.value = 0.25}});
  CHECK(value_of(score) == 0.25);
  CHECK(score.evidence.boxes[0].skipped == Has("not finite"));
}

TEST_CASE_FIXTURE(Pictures, "a box whose masks are both empty scores one and with one empty scores zero") {
  CHECK(value_of(Scorer(fake_iou)(sample_of(ref, edited, {around_nothing}))) == 1.0);
  CHECK(value_of(Scorer(fake_iou)(sample_of(ref, picture(ref.size()), {around_object}))) == 0.0);
}

}  // namespace
}  // namespace editgauge::test
