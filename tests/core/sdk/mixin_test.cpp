#include "helpers.hpp"
#include "segmenter_context.hpp"

namespace editgauge::test {
namespace {

struct Fake {
  TestSegmenter segmenter{Json{{"backend", "fake"}}};
  Image image = picture({20, 10}, {{2, 3, 4, 2}, {15, 0, 5, 10}});
};

TEST_CASE_FIXTURE(Fake, "the best mask is the candidate with the highest score") {
  CHECK(segmenter->best_mask_in_bbox(image, {0, 0, 10, 10}).value().area() == 8);
  CHECK(segmenter->best_mask_at_points(image, {{.point = {3, 3}}}).value().area() == 58);
  const Segmentation answer = segmenter->segment_boxes(image, std::vector<Box>{{0, 0, 10, 10}}).at(0);
  CHECK(answer.best() == 1);
  CHECK(answer.mask(0).area() == 200);
  CHECK(segmenter.images_encoded() == 1);
}

TEST_CASE_FIXTURE(Fake, "a prompt that cannot be answered says why and keeps its place") {
  const std::vector<Prompt> prompts{
      {.box = Box{5, 5, 1, 1}}, {.text = "a dog"}, {.box = Box{10, 0, 20, 10}}, {}, {.clicks = {{{21, 0}}}}};
  const std::vector<Segmentation> answers = segmenter->segment(image, prompts);
  CHECK(answers.at(0).failure == Has("reversed"));
  CHECK(answers.at(1).failure == Has("takes no text"));
  CHECK(answers.at(2).best_mask().area() == 50);
  CHECK(answers.at(3).failure == Has("empty"));
  CHECK(answers.at(4).failure == Has("outside"));
}

TEST_CASE_FIXTURE(Fake, "an image is not encoded for nothing") {
  CHECK_FALSE(segmenter->best_mask_in_bbox(image, {30, 0, 40, 5}));
  CHECK(segmenter.images_encoded() == 0);
  const TestSegmenter featureless{Json{{"backend", "grabcut"}}};
  CHECK(featureless->features(image).empty());
  CHECK(featureless.images_encoded() == 0);
}

TEST_CASE_FIXTURE(Fake, "an isolated subject is cropped and centred with the odd pixel at the bottom") {
  // The crop is 6x3, so it gets one row above and two below. The subject lies one pixel in from its corner.
  const Image subject = segmenter->isolate_subject(image, {1, 2, 7, 5}, {9, 8, 7}).value();
  const cv::Mat3b expected(6, 6, cv::Vec3b(9, 8, 7));
  expected(cv::Rect(1, 2, 4, 2)).setTo(cv::Scalar::all(255));
  CHECK(subject.digest() == Image::from_rgb(expected).digest());
  CHECK_FALSE(segmenter->isolate_subject(image, {1.1, 2, 1.9, 5}));
}

TEST_CASE("logits are stretched about pixel centres and cut above zero") {
  // From 2 to 8 pixels, the samples lie at 0, 0, 1/8, 3/8, 5/8, 7/8, 1, 1 of the way from -3 to 5. The fourth is 0.
  const Segmentation answer{.candidates = {{.logits = cv::Mat1f({1, 2}, {-3.0F, 5.0F})}}, .image_size = {8, 1}};
  CHECK(std::vector<float>(answer.full_logits(0)) == std::vector<float>{-3, -3, -2, 0, 2, 4, 5, 5});
  const Mask mask = answer.mask(0);
  CHECK(std::vector<uchar>(mask.pixels()) == std::vector<uchar>{0, 0, 0, 0, 255, 255, 255, 255});
}

}  // namespace
}  // namespace editgauge::test
