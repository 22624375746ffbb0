#include <algorithm>

#include "miniature.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(Miniature, "SAM 2 agrees with transformers on boxes and clicks and earlier masks in one call") {
  check_against_transformers(TestSegmenter(on_device(data_file("miniature"))));
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 agrees with transformers from a checkpoint and a config in Meta's form") {
  Json options = on_device(data_file("miniature/meta.pt"));
  options["model_cfg"] = data_file("miniature/meta_config.yaml");
  check_against_transformers(TestSegmenter(options));
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 agrees with transformers on the plain path too") {
  const Variable plain("EDITGAUGE_PLAIN", "all");
  check_against_transformers(TestSegmenter(on_device(data_file("miniature"))));
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 finishes the masks that are asked for and leaves out the rest") {
  const TestSegmenter segmenter(on_device(data_file("miniature")));
  const Box box{20, 15.5, 120, 100};
  const std::vector<Prompt> prompts{{.box = box}, {.box = box, .masks_within = 1}, {.box = box, .masks_within = 0}};
  const std::vector<Segmentation> answers = segmenter->segment(scene, prompts);
  for (std::size_t k = 0; k < 3; ++k) {
    CHECK(answers[1].candidates.at(k).logits.empty());
    CHECK(cv::countNonZero(answers[1].mask(k).pixels() != answers[0].mask(k).pixels()) <= 2);
    CHECK(answers[2].candidates.at(k).mask.has_value() == (k == answers[0].best()));
  }
  CHECK(error_of([&] { std::ignore = answers[2].mask((answers[2].best() + 1) % 3); }) == Has("masks_within"));
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 in half precision stays near fp32 and chooses among masks in fp32") {
  const Box box{20, 15.5, 120, 100};
  const Segmentation exact = TestSegmenter(on_device(data_file("miniature")))->segment_boxes(scene, {&box, 1}).at(0);
  for (const std::string precision : {"fp16", "bf16"}) {
    INFO(precision);
    const Segmentation rounded =
        TestSegmenter(on_device(data_file("miniature"), precision))->segment_boxes(scene, {&box, 1}).at(0);
    CHECK(rounded.best() == exact.best());
    CHECK(rounded.scores() != exact.scores());
    CHECK(iou(rounded.best_mask(), exact.best_mask()) > (precision == "fp16" ? 0.99 : 0.9));
    const float steps_of_fp16 = rounded.candidates.at(0).score * 4096;
    CHECK(steps_of_fp16 != std::round(steps_of_fp16));
  }
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 in integers stays near fp32, and int16 nearer than int8") {
  const Box box{20, 15.5, 120, 100};
  const auto answer_in = [&](const char* precision) {
    const Json options{{"model_path", data_file("miniature")}, {"device", "cpu"}, {"precision", precision}};
    return TestSegmenter(options)->segment_boxes(scene, {&box, 1}).at(0);
  };
  const Segmentation exact = answer_in("fp32");
  const double in_int16 = iou(answer_in("int16").mask(exact.best()), exact.best_mask());
  const double in_int8 = iou(answer_in("int8").mask(exact.best()), exact.best_mask());
  // The limits of fp16 and bf16. Seeded weights draw masks that are nearly all edge.
  CHECK(in_int16 > 0.99);
  CHECK(in_int8 > 0.9);
  CHECK(in_int8 < in_int16);
}

TEST_CASE_FIXTURE(Miniature, "SAM 2 takes earlier logits alone but only at its own resolution") {
  const std::vector<Prompt> prompts{{.earlier_logits = cv::Mat1f(128, 128, 1.0F)},
                                    {.earlier_logits = cv::Mat1f(256, 256, 1.0F)}};
  const std::vector<Segmentation> answers = TestSegmenter(on_device(data_file("miniature")))->segment(scene, prompts);
  CHECK(answers.at(0).candidates.size() == 3);
  CHECK(answers.at(1).failure == Has("128x128"));
}

TEST_CASE_FIXTURE(Miniature, "a box's value does not depend on the other boxes or their order or the other pairs") {
  const std::string entry =
      fmt::format("iou: {{pipe_name: sam-pipe, init_config: {}}}", on_device(data_file("miniature")).dump());
  const Image edited = read_image(data_file("images/small.jpg"));
  std::vector<Box> boxes(11);  // More than one batch.
  for (double shift = 0; Box& box : boxes) box = {shift += 7, 10, 150, 40 + shift};

  const Scorer busy(entry, 2);
  std::ignore = busy(sample_of(edited, scene, {{0, 0, 9, 9}}));
  const Score together = busy(sample_of(scene, edited, boxes));
  const Score reversed = busy(sample_of(scene, edited, {boxes.rbegin(), boxes.rend()}));
  const Scorer fresh(entry, 1);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const double alone = value_of(fresh(sample_of(scene, edited, {boxes[i]})));
    CHECK((alone > 0.05 && alone < 0.95));  // Empty or full masks would agree whatever happened.
    CHECK(std::abs(together.evidence.boxes.at(i).value.value() - alone) <= 0.001);
    CHECK(std::abs(reversed.evidence.boxes.at(boxes.size() - 1 - i).value.value() - alone) <= 0.001);
  }
}

TEST_CASE("the real SAM 2.1 tiny gives the values of Meta's predictor on its truck") {
  const auto data = test_data_or_skip();
  if (!data) return;
  const Image truck = read_image(*data / "data/sam2/truck.jpg");
  const std::vector<Prompt> prompts{{.clicks = {{{500, 375}}}}, {.box = Box{75, 275, 1725, 850}, .one_mask = true}};
  const std::vector<Segmentation> answers =
      TestSegmenter(on_device("facebook/sam2.1-hiera-tiny"))->segment(truck, prompts);

  std::vector<float> scores = answers.at(0).scores();
  std::ranges::sort(scores, std::greater());
  scores.push_back(answers.at(1).candidates.at(0).score);
  CHECK(cv::norm(scores, std::vector{0.9520F, 0.4931F, 0.0422F, 0.9904F}, cv::NORM_INF) < tolerance::scores);
  const cv::Mat1f corner = answers.at(1).candidates.at(0).logits(cv::Rect(0, 0, 2, 2));
  CHECK(cv::norm(corner, cv::Mat1f({2, 2}, {-11.129F, -18.467F, -12.405F, -17.485F}), cv::NORM_INF) <
        tolerance::logits);
}

}  // namespace
}  // namespace editgauge::test
