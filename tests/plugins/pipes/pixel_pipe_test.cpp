#include "helpers.hpp"

namespace editgauge::test {
namespace {

double score(const std::string& metric, const std::string& scope, const Sample& sample) {
  return value_of(Scorer(fmt::format("{}: {{pipe_name: pixel-pipe, scope: {}}}", metric, scope))(sample));
}

TEST_CASE("pixel metrics are means over the scope's pixels alone") {
  // Grey 100 against 110, but for a top quarter of 151.
  const cv::Mat edited(40, 40, CV_8UC3, cv::Scalar::all(110));
  edited.rowRange(0, 10).setTo(cv::Scalar::all(151));
  const Sample sample = sample_of(flat({40, 40}, cv::Scalar::all(100)), Image::from_rgb(edited), {{0, 0, 40, 10}});

  CHECK(score("psnr", "unedit_area", sample) == doctest::Approx(28.1308));  // 20 log10(255 / 10)
  CHECK(score("l1", "edit_area", sample) == doctest::Approx(0.2));
  CHECK(score("mse", "edit_area", sample) == doctest::Approx(0.04));
  CHECK(score("l1", "none", sample) == doctest::Approx((51 + 3 * 10) / 4.0 / 255));
}

TEST_CASE("pixel metrics average the channels and do not overflow") {
  const Sample sample = sample_of(flat({3000, 3000}, {255, 0, 0}), flat({3000, 3000}, {0, 255, 0}));
  CHECK(score("mse", "none", sample) == doctest::Approx(2.0 / 3));
  CHECK(score("l1", "none", sample) == doctest::Approx(2.0 / 3));
}

TEST_CASE("the PSNR of equal images is capped at 100") {
  CHECK(score("psnr", "none", sample_of(picture({8, 8}), picture({8, 8}))) == 100);
}

}  // namespace
}  // namespace editgauge::test
