#include "miniature.hpp"

namespace editgauge::test {
namespace {

struct Sam1Miniature : Miniature {
  Sam1Miniature() : Miniature("sam1_miniature") {}

  Json options = on_device(data_file("sam1_miniature/model.safetensors"));
};

TEST_CASE_FIXTURE(Sam1Miniature, "SAM 1 agrees with transformers on boxes and clicks and earlier masks in one call") {
  check_against_transformers(TestSegmenter(options));
}

TEST_CASE_FIXTURE(Sam1Miniature, "SAM 1 agrees with transformers from a checkpoint in Meta's form") {
  check_against_transformers(TestSegmenter(on_device(data_file("sam1_miniature/meta.pth"))));
}

TEST_CASE_FIXTURE(Sam1Miniature, "SAM 1 agrees with transformers on the plain path too") {
  const Variable plain("EDITGAUGE_PLAIN", "all");
  check_against_transformers(TestSegmenter(options));
}

TEST_CASE_FIXTURE(Sam1Miniature, "SAM 1 finishes a mask without the padding for an image of any proportions") {
  const TestSegmenter segmenter(options);
  for (const cv::Size size : {cv::Size(160, 120), {41, 700}, {2000, 1}}) {
    INFO(size);
    const Box box{0, 0, 0.7 * size.width, 1.0 * size.height};
    const std::vector<Prompt> prompts{{.box = box}, {.box = box, .masks_within = 9}};
    const std::vector<Segmentation> answers = segmenter->segment(scene.resized(size), prompts);
    for (std::size_t k = 0; k < 3; ++k) {
      CHECK(answers[0].mask(k).size() == size);
      CHECK(cv::countNonZero(answers[1].mask(k).pixels() != answers[0].mask(k).pixels()) <= 2);
    }
  }
}

TEST_CASE_FIXTURE(Sam1Miniature, "sam-pipe takes SAM 1 by its model_path alone for every kind of metric") {
  const Image edited = read_image(data_file("images/small.jpg"));
  for (const char* metric : {"iou", "refined_iou", "presence"}) {
    INFO(std::string(metric));
    const Scorer scorer(fmt::format("{}: {{pipe_name: sam-pipe, init_config: {}}}", metric, options.dump()));
    CHECK(value_of(scorer(sample_of(scene, scene, {{20, 15, 120, 100}}))) == doctest::Approx(1));
    CHECK(value_of(scorer(sample_of(scene, edited, {{20, 15, 120, 100}}))) < 1);
  }
}

}  // namespace
}  // namespace editgauge::test
