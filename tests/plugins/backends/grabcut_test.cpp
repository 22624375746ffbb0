#include "contract/rules.hpp"
#include "helpers.hpp"
#include "segmenter_context.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("grabcut finds a plain object in its box at any size of image") {
  const TestSegmenter segmenter{Json{{"backend", "grabcut"}}};
  const Mask small = segmenter->best_mask_in_bbox(drawn_pair().ref, {160, 30, 230, 120}).value();
  CHECK(small.area() == 50 * 70);
  CHECK(cv::countNonZero(small.pixels()(cv::Rect(170, 40, 50, 70))) == 50 * 70);

  const Image large = picture({1536, 768}, {{400, 200, 600, 300}});
  for (const Box& box : {Box{300, 100, 1100, 600}, Box{0, 0, 1536, 768}})
    CHECK(static_cast<double>(segmenter->best_mask_in_bbox(large, box).value().area()) ==
          doctest::Approx(600 * 300).epsilon(0.002));
  CHECK(segmenter->segment_boxes(large, std::vector<Box>{{4, 4, 6, 6}}).at(0).failure == Has("too small"));
}

TEST_CASE("grabcut finds the objects that are clicked and no other of their colour") {
  const Image twins = picture({200, 100}, {{20, 30, 40, 40}, {140, 30, 30, 30}});
  const std::vector<Prompt> prompts{
      {.clicks = {{{40, 50}}}}, {.clicks = {{{40, 50}}, {{155, 45}}}}, {.clicks = {{{40, 50}, false}}}};
  const std::vector<Segmentation> answers = TestSegmenter(Json{{"backend", "grabcut"}})->segment(twins, prompts);
  CHECK(answers.at(0).best_mask().area() == 40 * 40);
  CHECK(answers.at(1).best_mask().area() == 40 * 40 + 30 * 30);
  CHECK(answers.at(2).failure == Has("a click on the object"));
}

TEST_CASE("grabcut refuses weights") {
  const Json options{{"backend", "grabcut"}, {"model_path", data_file("miniature").string()}};
  CHECK(error_of([&] { Scorer("iou: {pipe_name: sam-pipe, init_config: " + options.dump() + "}"); }) ==
        Has("takes no weights"));
}

}  // namespace
}  // namespace editgauge::test
