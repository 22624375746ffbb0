#include <algorithm>
#include <cmath>
#include <cstdint>
#include <editgauge/image.hpp>
#include <numeric>
#include <opencv2/core.hpp>
#include <vector>

namespace editgauge {
namespace {

// Weights are fixed-point: 32 bits less 8 for the pixel and 2 for overshoot.
constexpr int fraction_bits = 22;

/// Keys' cubic with a = -0.5.
double cubic(double distance) {
  constexpr double a = -0.5;
  const double x = std::abs(distance);
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  if (x < 2) return (((x - 5) * x + 8) * x - 4) * a;
  return 0;
}

double triangle(double distance) { return std::max(1 - std::abs(distance), 0.0); }

/// The source rows that make up one row of the result.
struct Taps {
  int first = 0;
  std::vector<std::int32_t> weights;
};

Taps taps_for(int row, int source_rows, int result_rows, Filter filter) {
  const auto kernel = filter == Filter::bicubic ? cubic : triangle;
  const double scale = static_cast<double>(source_rows) / result_rows;
  const double spread = std::max(scale, 1.0);  // Shrinking widens the kernel, which is what antialiases.
  const double reach = (filter == Filter::bicubic ? 2 : 1) * spread;
  const double centre = (row + 0.5) * scale;
  const int first = std::max(static_cast<int>(std::floor(centre - reach + 0.5)), 0);
  const int end = std::min(static_cast<int>(std::floor(centre + reach + 0.5)), source_rows);

  std::vector<double> exact;
  for (int source = first; source < end; ++source) exact.push_back(kernel((source - centre + 0.5) * (1 / spread)));
  const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);

  Taps taps{.first = first};
  for (const double weight : exact) {
    taps.weights.push_back(static_cast<std::int32_t>(std::lround(weight / sum * (1 << fraction_bits))));
  }
  return taps;
}

cv::Mat3b resize_height(const cv::Mat3b& source, int rows, Filter filter) {
  if (rows == source.rows) return source;
  cv::Mat3b result(rows, source.cols);
  std::vector<std::int32_t> sums(static_cast<std::size_t>(source.cols) * 3);
  for (int row = 0; row < rows; ++row) {
    std::ranges::fill(sums, 1 << (fraction_bits - 1));
    const Taps taps = taps_for(row, source.rows, rows, filter);
    int source_row = taps.first;
    for (const std::int32_t weight : taps.weights) {
      const auto* values = source.ptr<uchar>(source_row++);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * values[i];
    }
    std::ranges::transform(sums, result.ptr<uchar>(row),
                           [](std::int32_t sum) { return cv::saturate_cast<uchar>(sum >> fraction_bits); });
  }
  return result;
}

cv::Mat3b resize_width(const cv::Mat3b& source, int columns, Filter filter) {
  if (columns == source.cols) return source;
  return cv::Mat(resize_height(cv::Mat(source.t()), columns, filter).t());
}

}  // namespace

Image Image::resized(cv::Size size, Filter filter) const {
  const cv::Mat3b& source = rgb();
  if (source.size() == size) return *this;
  // Each pass rounds to 8 bits, so their order shows. Pillow takes the width first, except to shrink a very tall strip.
  const bool height_first = source.rows > std::int64_t{100} * source.cols && size.height < source.rows;
  return Image::from_rgb(height_first ? resize_width(resize_height(source, size.height, filter), size.width, filter)
                                      : resize_height(resize_width(source, size.width, filter), size.height, filter));
}

}  // namespace editgauge
