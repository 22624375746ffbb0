#include "lightness.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace editgauge::ssim {
namespace {

struct Level {
  int value;
  double quantile;  ///< the share of the pixels that are no brighter
};

/// Those that occur.
std::vector<Level> levels_of(const cv::Mat1b& pixels) {
  std::array<std::size_t, 256> counts{};
  for (int y = 0; y < pixels.rows; ++y) std::for_each_n(pixels[y], pixels.cols, [&](uchar value) { ++counts[value]; });
  std::vector<Level> levels;
  std::size_t so_far = 0;
  for (int value = 0; const std::size_t count : counts) {
    if (count > 0)
      levels.push_back({value, static_cast<double>(so_far += count) / static_cast<double>(pixels.total())});
    ++value;
  }
  return levels;
}

}  // namespace

cv::Mat1b lightness_of(const Image& image) {
  cv::Mat lab;
  cv::Mat1b lightness;
  cv::cvtColor(image.rgb(), lab, cv::COLOR_RGB2Lab);
  cv::extractChannel(lab, lightness, 0);
  return lightness;
}

cv::Mat1b with_histogram_of(const cv::Mat1b& model, const cv::Mat1b& source) {
  const std::vector<Level> wanted = levels_of(model);
  cv::Mat1b table(1, 256, uchar{0});
  for (const auto& [value, quantile] : levels_of(source)) {
    const auto above = std::ranges::upper_bound(wanted, quantile, {}, &Level::quantile);
    const Level& below = above == wanted.begin() ? *above : *std::prev(above);
    const bool is_between = above != wanted.begin() && above != wanted.end();
    const double slope = is_between ? (above->value - below.value) / (above->quantile - below.quantile) : 0;
    table(value) = static_cast<uchar>(slope * (quantile - below.quantile) + below.value);
  }
  cv::Mat1b matched;
  cv::LUT(source, table, matched);
  return matched;
}

}  // namespace editgauge::ssim
