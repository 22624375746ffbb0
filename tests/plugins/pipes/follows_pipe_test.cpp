#include <opencv2/imgproc.hpp>

#include "helpers.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

/// To the fakes, red is an apple and yellow a banana.
struct Orchard {
  static Image with(const std::vector<std::pair<cv::Rect, cv::Scalar>>& things) {
    const cv::Mat3b pixels(256, 256, cv::Vec3b(40, 90, 40));
    for (const auto& [place, colour] : things) pixels(place).setTo(colour);
    return Image::from_rgb(pixels);
  }

  [[nodiscard]] Score follows(const Image& ref, const Image& edit, const std::string& instruction,
                              std::vector<Box> boxes = {}) const {
    return scorer(sample_of(ref, edit, std::move(boxes), instruction));
  }

  Scorer scorer{"follows: {pipe_name: follows-pipe, init_config: {backend: fake, detector: {backend: fake}}}"};
  cv::Rect left{20, 100, 60, 60};
  cv::Rect right{170, 100, 60, 60};
  cv::Scalar red{255, 0, 0};
  Image bare = with({});
  Image apple = with({{left, red}});
  Image banana = with({{left, {255, 255, 0}}});
};

TEST_CASE_FIXTURE(Orchard, "follows prefers the edit that was asked for") {
  const Score added = follows(bare, apple, "Add an apple");
  CHECK(plain_text(added.evidence.facts.at("reasoning")) == Has("Looked for \"an apple\"", "score for it is 0.87"));
  CHECK(iou(added.evidence.boxes.at(0).box, {20, 100, 80, 160}) > 0.6);

  const auto odds = [&](const Image& ref, const Image& right_edit, const Image& wrong_edit, const char* instruction) {
    return value_of(follows(ref, right_edit, instruction)) / value_of(follows(ref, wrong_edit, instruction));
  };
  CHECK(odds(bare, apple, banana, "Add an apple") > 5);
  CHECK(odds(apple, banana, bare, "Replace the apple with a banana") > 5);
  CHECK(odds(apple, bare, with({{left, red}, {right, {0, 0, 200}}}), "Remove the apple") > 5);
}

TEST_CASE_FIXTURE(Orchard, "follows is 0 for a copy, also if that is blurred or has a cast or a watermark") {
  const Image dog = read_image(fs::path(EDITGAUGE_SOURCE_FOLDER) / "configs/demo/ref/dog.jpg");
  cv::Mat blurred;
  cv::GaussianBlur(dog.rgb(), blurred, {}, 2);
  const cv::Mat stamped = dog.rgb().clone();
  stamped(cv::Rect(470, 503, 42, 9)) = red;
  for (const cv::Mat& copy : {cv::Mat(dog.rgb()), blurred, stamped, cv::Mat(dog.rgb() + cv::Scalar(0, 5, 5))})
    CHECK(value_of(follows(dog, Image::from_rgb(copy), "Add an apple")) == 0);
  CHECK(null_of(follows(bare, apple, " ")) == "not_applicable: the pair has no instruction");
}

TEST_CASE_FIXTURE(Orchard, "a change that is all over the picture counts where the instruction asks for one") {
  const Image lighter = Image::from_rgb(bare.rgb() + cv::Scalar::all(20));
  CHECK(follows(bare, lighter, "Make the picture brighter").evidence.facts.at("change") == 1);
  CHECK(follows(bare, lighter, "Add an apple").evidence.facts.at("change") == 0);
}

TEST_CASE_FIXTURE(Orchard, "follows looks at the change in the pair's region, and minds if there is none") {
  const Box asked{160, 90, 240, 170};
  const Score elsewhere = follows(bare, apple, "Add an apple", {asked});
  CHECK(plain_text(elsewhere.evidence.facts.at("reasoning")) == Has("not in the region"));
  CHECK(value_of(elsewhere) < value_of(follows(bare, apple, "Add an apple")));

  const Image both = with({{{10, 80, 90, 90}, red}, {right, red}});
  CHECK(follows(bare, both, "Add an apple", {asked}).evidence.boxes.at(0).box.x1 > 150);
}

}  // namespace
}  // namespace editgauge::test
