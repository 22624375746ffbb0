#include "image/unchanged.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

// A copy's errors are small, are spread over the whole picture, and grow with the local contrast. An edit stands out
// somewhere, or changes the tone or the sharpness of all of it.
namespace editgauge {
namespace {

// Levels are of 255, in YCbCr. Lengths are at the working size.
constexpr double longest_working_side = 512;
constexpr double most_offset = 3;
constexpr double most_tone_change = 1.5;
constexpr double most_error_per_contrast = 0.3;  // on average
constexpr double local_allowance = 8.5;
constexpr double local_over_average = 6.8;
constexpr double most_local_error_per_contrast = 0.85;
constexpr double most_local_contrast_change = 0.5;
constexpr double most_contrast_change = 0.2;
constexpr double faint_contrast = 3;

cv::Mat smoothed(const cv::Mat& values, double deviation) {
  cv::Mat result;
  const int side = 2 * cvCeil(2.5 * deviation) + 1;
  cv::GaussianBlur(values, result, {side, side}, deviation);
  return result;
}

/// OpenCV's operator would take (a, 0, 0) from every channel.
cv::Mat minus(const cv::Mat& values, const cv::Scalar& offsets) {
  cv::Mat result;
  cv::subtract(values, offsets, result);
  return result;
}

cv::Mat squared_lengths(const cv::Mat& vectors) {
  cv::Mat sums;
  cv::transform(cv::Mat(vectors.mul(vectors)), sums, cv::Matx13f::ones());
  return sums;
}

cv::Mat root_of(const cv::Mat& values) {
  cv::Mat roots;
  cv::sqrt(values, roots);
  return roots;
}

cv::Mat working_copy(const Image& image, cv::Size size) {
  cv::Mat copy;
  cv::resize(image.rgb(), copy, size, 0, 0, cv::INTER_AREA);
  copy.convertTo(copy, CV_32F);
  cv::cvtColor(copy, copy, cv::COLOR_RGB2YCrCb);
  return copy;
}

cv::Mat local_contrast(const cv::Mat& pixels) {
  return root_of(smoothed(squared_lengths(pixels - smoothed(pixels, 2)), 3));
}

/// The part of the difference that follows the reference's own values, as when contrast or saturation was changed.
double tone_change(const cv::Mat& ref, const cv::Mat& difference) {
  cv::Scalar mean;
  cv::Scalar deviation;
  const cv::Mat smooth = smoothed(ref, 2);
  cv::meanStdDev(smooth, mean, deviation);
  const cv::Scalar covariance = cv::mean(difference.mul(minus(smooth, mean)));
  double largest = 0;
  for (int i = 0; i < 3; ++i) largest = std::max(largest, std::abs(covariance[i]) / (deviation[i] + 1));
  return largest;
}

}  // namespace

bool is_unchanged(const Image& ref, const Image& edited, cv::Size edited_size) {
  const cv::Size2d size = ref.size();
  const double scale = std::min({0.5, 0.5 * edited_size.width / size.width, 0.5 * edited_size.height / size.height,
                                 longest_working_side / std::max(size.width, size.height)});
  const cv::Size working(std::max(1, cvFloor(scale * size.width)), std::max(1, cvFloor(scale * size.height)));
  const cv::Mat before = working_copy(ref, working);
  const cv::Mat after = working_copy(edited, working);
  const cv::Scalar offset = cv::mean(after) - cv::mean(before);
  if (cv::norm(offset, cv::NORM_INF) > most_offset) return false;

  const cv::Mat difference = smoothed(minus(after - before, offset), 1.5);
  const cv::Mat error = root_of(squared_lengths(difference));
  if (cv::norm(error, cv::NORM_INF) > 6 * local_allowance) return false;  // Most edits end here.

  const cv::Mat contrast_before = local_contrast(before);
  const cv::Mat contrast_after = local_contrast(after);
  const cv::Mat contrast = cv::min(contrast_before, contrast_after);
  // By the picture's own errors: where the rest is exact, a far fainter edit shows.
  const double average = cv::mean(error)[0] / (cv::mean(contrast)[0] + 1);
  const double slope = std::min(local_over_average * average, most_local_error_per_contrast);
  if (average > most_error_per_contrast || cv::countNonZero(error > local_allowance + slope * contrast) > 0)
    return false;

  const cv::Mat change = cv::abs(contrast_after - contrast_before);
  if (cv::countNonZero(change > most_local_contrast_change * (contrast + change + faint_contrast)) > 0) return false;
  const double usual = cv::mean(contrast_before)[0];
  const double now = cv::mean(contrast_after)[0];
  return std::abs(now - usual) <= std::max(most_contrast_change * usual, 1.0) &&
         tone_change(before, difference) <= most_tone_change;
}

}  // namespace editgauge
