#include "helpers.hpp"
#include "support/stages.hpp"

namespace editgauge::test {
namespace {

Evaluator evaluator_of(const std::string& entries, const std::vector<std::string>& overrides = {}) {
  return Evaluator::from_yaml("metric_configs: {" + entries + "}",
                              {.overrides = overrides, .plugin_folders = {testing::fake_segmenter_folder()}});
}

TEST_CASE("threads that share an evaluator each get their own pair's scores and the reference is encoded once") {
  const Evaluator evaluator = evaluator_of(std::string(fake_iou) + ", l1: {pipe_name: pixel-pipe}");
  const Image ref = picture({40, 30}, {{0, 0, 10, 20}});
  std::vector<PairScores> found(12);
  in_parallel(found.size(), 6, [&](std::size_t i) {
    const Image edited = picture({40, 30}, {{0, 0, 10, static_cast<int>(i)}});
    found[i] = Evaluator(evaluator).score({.ref = ref, .edited = edited, .boxes = {{0, 0, 30, 30}}});
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto height = static_cast<double>(i);
    CHECK(value_of(found[i]["iou"]) == doctest::Approx(height / 20));
    CHECK(value_of(found[i]["l1"]) == doctest::Approx((20 - height) * 10 / 1200));
  }
  CHECK(found[0].flags == std::vector<std::string>{"blank"});
  CHECK(evaluator.images_encoded() == 13);
  CHECK(error_of([&] { (void)found[0]["iuo"]; }) == Has("Did you mean 'iou'"));
}

TEST_CASE("an evaluator brings the edit and the mask and the target to the reference's size") {
  const Evaluator evaluator =
      evaluator_of("l1: {pipe_name: pixel-pipe, scope: edit_area}, mse: {pipe_name: pixel-pipe}",
                   {"metric_configs.mse.against=target"});
  ImagePair pair{.ref = picture({40, 30}, {{0, 0, 10, 30}}), .edited = flat({80, 60}, cv::Scalar::all(255))};
  CHECK(null_of(evaluator.score(pair)["l1"]) == Has("not_applicable"));
  pair.mask = Mask(cv::Mat1b({1, 2}, {1, 0}));
  pair.target = picture({4, 3});
  const PairScores found = evaluator.score(pair);
  CHECK(value_of(found["l1"]) == doctest::Approx(0.5));
  CHECK(value_of(found["mse"]) == doctest::Approx(1));
  CHECK(found.flags == std::vector<std::string>{"blank", "resized"});

  pair.roles = {Role::keep};
  CHECK(error_of([&] { (void)evaluator.score(pair); }) == Has("1 roles and 0 boxes"));
  CHECK(error_of([&] { evaluator_of("x: {pipe_name: pixel-pipe}"); }) == Has("Unsupported metric: x"));
}

TEST_CASE("an image keeps its pixels when the matrix that it was made from is used again") {
  cv::Mat3b pixels(2, 2, cv::Vec3b(1, 2, 3));
  const Image rgb = Image::from_rgb(pixels);
  const Image bgr = Image::from_bgr(pixels);
  pixels.setTo(0);
  CHECK(rgb.rgb()(1, 1) == cv::Vec3b(1, 2, 3));
  CHECK(bgr.rgb()(1, 1) == cv::Vec3b(3, 2, 1));
}

TEST_CASE("a value outside the declared range is flagged") {
  const testing::Subject subject{
      .plugin_folders = {fixture("contract_breaker")}, .pipe = "breaker-pipe", .metric = "overshoots"};
  CHECK(testing::score(subject, {picture({4, 4}), picture({4, 4})}).flags == std::vector<std::string>{"out_of_range"});
}

TEST_CASE("the SDK's test support scores a pair without weights and says where an expectation fails") {
  const ImagePair pair{
      .ref = picture({20, 20}, {{0, 0, 8, 8}}), .edited = picture({20, 20}, {{0, 0, 8, 4}}), .boxes = {{0, 0, 20, 20}}};
  const Score score = testing::score({.pipe = "sam-pipe", .metric = "iou"}, pair);
  CHECK(error_of([&] { testing::expect(score, 0.5); }) == "no error");
  CHECK(error_of([&] { testing::expect(score, 0.6); }) == Has("evaluator_test.cpp:", "expected 0.6, but got 0.5"));
  CHECK(error_of([&] { testing::expect(score, NullKind::failed); }) == Has("expected a failed null"));
  CHECK(error_of([&] { testing::expect(Score::failed("why"), 0); }) == Has("got a failed null: why"));
}

}  // namespace
}  // namespace editgauge::test
