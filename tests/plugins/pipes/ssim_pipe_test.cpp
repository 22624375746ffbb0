#include <opencv2/imgproc.hpp>

#include "property.hpp"
#include "suite_values.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(SuiteValues, "SSIM agrees with scikit-image and under PIE-Bench's rules with torchmetrics") {
  CHECK(check_all_of("ssim-pipe", tolerance::scores) == 18);
  CHECK(check_all_of("pixel-pipe", tolerance::filters) == 6);
}

TEST_CASE("PIE-Bench's PSNR is over the whole frame and counts the outermost pixels as edited") {
  const Sample sample =
      sample_of(flat({512, 512}, cv::Scalar::all(100)), flat({512, 512}, cv::Scalar::all(110)), {{0, 0, 512, 256}});
  const auto psnr = [](const Sample& pair, const char* convention) {
    return Scorer(fmt::format("psnr: {{pipe_name: pixel-pipe, scope: unedit_area, runtime_params: {{convention: {}}}}}",
                              convention))(pair);
  };
  CHECK(value_of(psnr(sample, "editgauge")) == doctest::Approx(28.131).epsilon(2e-5));
  CHECK(value_of(psnr(sample, "pie-bench")) == doctest::Approx(31.175).epsilon(2e-5));
  CHECK(null_of(psnr(sample_of(sample.ref, sample.edited, {{1, 1, 511, 511}}), "pie-bench")) ==
        Has("not_applicable", "outermost"));
}

TEST_CASE("SSIM agrees with whole blurred planes in doubles for any size and window") {
  check_property(
      [] {
        const int window = 2 * any_of(1, 8) + 1;
        cv::Mat3b first(any_of(window, 40), any_of(window, 150));
        cv::Mat3b second(first.size());
        cv::RNG random(any_of<std::uint64_t>(1, 999));
        random.fill(first, cv::RNG::UNIFORM, 0, 256);
        random.fill(second, cv::RNG::UNIFORM, 0, 90);
        second += first / 2;

        const auto mean = [&](const cv::Mat& plane) {
          cv::Mat blurred;
          cv::GaussianBlur(plane, blurred, {window, window}, 1.5);
          return cv::Mat(blurred(cv::Rect(window / 2, window / 2, plane.cols - window + 1, plane.rows - window + 1))
                             .clone()
                             .reshape(1));
        };
        const cv::Mat x = cv::Mat3d(first);
        const cv::Mat y = cv::Mat3d(second);
        const cv::Mat both = mean(x).mul(mean(y));
        const cv::Mat each = mean(x).mul(mean(x)) + mean(y).mul(mean(y));
        const cv::Mat map =
            ((2 * both + 6.5025) / (each + 6.5025))
                .mul((2 * (mean(x.mul(y)) - both) + 58.5225) / (mean(x.mul(x) + y.mul(y)) - each + 58.5225));
        const Scorer scorer(fmt::format("ssim: {{pipe_name: ssim-pipe, runtime_params: {{win_size: {}}}}}", window));
        RC_ASSERT(std::abs(value_of(scorer(sample_of(Image::from_rgb(first), Image::from_rgb(second)))) -
                           cv::mean(map)[0]) < tolerance::filters);
      },
      25);
}

TEST_CASE_FIXTURE(SuiteValues, "SSIM is 1 for equal images and has no value where no window fits") {
  const Scorer inside("ssim: {pipe_name: ssim-pipe, scope: edit_area}");
  CHECK(value_of(inside(sample_of(sample.ref, sample.ref, sample.boxes))) == 1);
  CHECK(null_of(inside(sample_of(sample.ref, sample.edited, {{0, 0, 3, 90}}))) == Has("not_applicable", "7x7"));
  CHECK(null_of(inside(sample_of(picture({6, 40}), picture({6, 40}), {{0, 0, 6, 40}}))) == Has("not_applicable"));
  CHECK(error_of([] { Scorer("ssim: {pipe_name: ssim-pipe, runtime_params: {win_size: 8}}"); }) ==
        Has("win_size is 8", "odd"));
}

}  // namespace
}  // namespace editgauge::test
