#include "ssim.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <vector>

// One pass, in strips narrow enough for the first-level cache. Each row is blurred sideways into a ring of the last few
// rows, and the ring is blurred downwards into a row of the map, which is summed at once and never stored.
//
// SSIM needs only the sum s and the difference d of the two images, so four moments do where five are usual:
//
//     mean(s)^2 - mean(d)^2 + 2 C1     var(s) - var(d) + 2 C2
//     ----------------------------  *  ----------------------
//     mean(s)^2 + mean(d)^2 + 2 C1     var(s) + var(d) + 2 C2

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_KIND_OF_PROCESSOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_KIND_OF_PROCESSOR
#endif

namespace editgauge::ssim {
namespace {

constexpr int strip = 192;  // In values, so 64 pixels of RGB.
constexpr int moments = 4;
constexpr float twice_c1 = 2 * (0.01F * 255) * (0.01F * 255);
constexpr float twice_c2 = 2 * (0.03F * 255) * (0.03F * 255);

/// Taken from the sums, as a variance is the small difference of two large numbers otherwise.
constexpr int middle = 255;

struct alignas(64) Blurred {
  std::array<std::array<float, strip>, moments> of;
};

/// result[i] = the sum over k of taps[k] * source(k)[i]
template <class Source>
[[gnu::always_inline]] inline void blur(const std::vector<float>& taps, Source source,
                                        std::array<float, strip>& result) {
  // Spelt out in vectors, since GCC otherwise reorders these loops and leaves them scalar.
  constexpr std::size_t lanes = 8;
  constexpr std::size_t in_registers = 12;
  using Vector [[gnu::vector_size(lanes * sizeof(float))]] = float;
  for (std::size_t first = 0; first < strip; first += in_registers * lanes) {
    Vector sums[in_registers];
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = Vector{};
    for (std::size_t k = 0; k < taps.size(); ++k) {
#pragma GCC unroll 12
      for (std::size_t i = 0; i < in_registers; ++i) {
        Vector values;
        std::memcpy(&values, source(k) + first + i * lanes, sizeof values);
        sums[i] += taps[k] * values;
      }
    }
#pragma GCC unroll 12
    for (std::size_t i = 0; i < in_registers; ++i) std::memcpy(&result[first + i * lanes], &sums[i], sizeof(Vector));
  }
}

/// Of the map's values from `left` on in each row, at most a strip of them. `weights` has the map's shape.
FOR_EACH_KIND_OF_PROCESSOR double sum_of_strip(const cv::Mat& first, const cv::Mat& second, const cv::Mat1b& weights,
                                               const std::vector<float>& taps, int left) {
  const auto step = static_cast<std::size_t>(first.channels());
  const std::size_t reach = (taps.size() - 1) * step;
  const auto count = static_cast<std::size_t>(std::min(strip, weights.cols - left));
  std::array<std::vector<float>, moments> row;
  row.fill(std::vector<float>(strip + reach));
  std::vector<Blurred> ring(taps.size());
  std::vector<const Blurred*> window(taps.size());
  std::array<double, strip> totals{};

  for (int y = 0; y < first.rows; ++y) {
    // The processor does not foresee reads that are a whole row apart.
    for (std::size_t i = 0; i < count + reach && y + 2 < first.rows; i += 64) {
      for (const cv::Mat* image : {&first, &second}) __builtin_prefetch(image->ptr(y + 2) + left + i);
    }
    const uchar* __restrict ones = first.ptr(y) + left;
    const uchar* __restrict others = second.ptr(y) + left;
    float* __restrict s = row[0].data();
    float* __restrict d = row[1].data();
    for (std::size_t i = 0; i < count + reach; ++i) {
      s[i] = static_cast<float>(ones[i] + others[i] - middle);
      d[i] = static_cast<float>(ones[i] - others[i]);
    }
    for (std::size_t m = 0; m < 2; ++m)
      std::ranges::transform(row[m], row[m + 2].begin(), [](float value) { return value * value; });
    Blurred& newest = ring[static_cast<std::size_t>(y) % ring.size()];
    for (std::size_t m = 0; m < moments; ++m)
      blur(taps, [&](std::size_t k) { return &row[m][k * step]; }, newest.of[m]);
    std::shift_left(window.begin(), window.end(), 1);
    window.back() = &newest;
    if (window.front() == nullptr) continue;

    Blurred local;
    for (std::size_t m = 0; m < moments; ++m)
      blur(taps, [&](std::size_t k) { return window[k]->of[m].data(); }, local.of[m]);
    const uchar* weight = weights.ptr(y + 1 - static_cast<int>(taps.size())) + left;
    for (std::size_t i = 0; i < count; ++i) {
      const float mean_s = local.of[0][i] + middle;
      const float square_d = local.of[1][i] * local.of[1][i];
      const float light = mean_s * mean_s + twice_c1;
      const float contrast = local.of[2][i] - local.of[0][i] * local.of[0][i] + twice_c2;
      const float variance_d = local.of[3][i] - square_d;
      const float value = (light - square_d) / (light + square_d) * ((contrast - variance_d) / (contrast + variance_d));
      totals[i] += value * static_cast<float>(weight[i] & 1);
    }
  }
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace

std::optional<double> mean_ssim(const cv::Mat& first, const cv::Mat& second, const cv::Mat1b& scope,
                                const Window& window) {
  if (std::min(first.rows, first.cols) < window.size) return std::nullopt;
  const int margin = window.size / 2;
  cv::Mat weights = scope(cv::Rect(margin, margin, scope.cols - 2 * margin, scope.rows - 2 * margin));
  const double values = 1.0 * cv::countNonZero(weights) * first.channels();
  if (values == 0) return std::nullopt;
  if (first.channels() > 1) cv::merge(std::vector(static_cast<std::size_t>(first.channels()), weights), weights);

  const std::vector<float> taps = cv::getGaussianKernel(window.size, window.sigma, CV_32F);
  double sum = 0;
  for (int left = 0; left < weights.cols * first.channels(); left += strip)
    sum += sum_of_strip(first, second, weights.reshape(1), taps, left);
  return std::clamp(sum / values, -1.0, 1.0);
}

}  // namespace editgauge::ssim
