#include "damage.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace editgauge::keeps {
namespace {

// From what JPEG or an autoencoder leaves, to what nobody overlooks.
constexpr Range of_colour{5, 15};
constexpr Range of_detail{0.25, 0.6};

/// A variance of lightness that counts as flat.
constexpr double faint_detail = 16;

cv::Mat ramped(const cv::Mat& values, const Range& range) {
  return cv::min(cv::max((values - range.lowest) / (range.highest - range.lowest), 0), 1);
}

cv::Mat lightness_of(const cv::Mat3f& lab, double sigma) {
  cv::Mat lightness;
  cv::extractChannel(lab, lightness, 0);
  return blurred(lightness, sigma);
}

/// 1 less SSIM's term for contrast and structure.
cv::Mat lost_detail(const EditView& view) {
  const auto variance = [](const cv::Mat& values) -> cv::Mat {
    const cv::Mat mean = blurred(values, 2);
    return blurred(values.mul(values), 2) - mean.mul(mean);
  };
  const cv::Mat before = lightness_of(view.ref, 0.7);
  const cv::Mat after = lightness_of(view.edited, 0.7);
  return variance(before - after) / (variance(before) + variance(after) + faint_detail);
}

/// Each gradient with its angle doubled, so that light on dark equals dark on light.
cv::Mat edges_of(const cv::Mat3f& lab) {
  const cv::Mat lightness = lightness_of(lab, 1.5);
  cv::Mat x;
  cv::Mat y;
  cv::Sobel(lightness, x, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(lightness, y, CV_32F, 0, 1, 3, 1.0 / 8);
  cv::Mat scale;
  // Weak edges count nearly as much as strong ones, since a new tone changes their strengths.
  cv::pow(x.mul(x) + y.mul(y) + 0.25, -0.75, scale);
  cv::Mat edges;
  cv::merge(std::vector<cv::Mat>{(x.mul(x) - y.mul(y)).mul(scale), (2 * x.mul(y)).mul(scale)}, edges);
  return blurred(edges, 1.5);
}

}  // namespace

cv::Mat1f damage_of(const EditView& view) {
  return cv::Mat(cv::max(ramped(colour_distance(blurred(view.ref, 1.5), blurred(view.edited, 1.5)), of_colour),
                         ramped(lost_detail(view), of_detail)));
}

double kept_structure(const EditView& view, const cv::Mat1b& region) {
  const auto centred = [&](const cv::Mat3f& lab) {
    const cv::Mat edges = edges_of(lab);
    cv::Mat result = cv::Mat::zeros(edges.size(), edges.type());
    cv::subtract(edges, cv::mean(edges, region), result, region);
    return result;
  };
  const cv::Mat before = centred(view.ref);
  const cv::Mat after = centred(view.edited);
  constexpr double flat = 1e-3;  // Two pictures without edges agree.
  return ramp((before.dot(after) + flat) / std::sqrt((before.dot(before) + flat) * (after.dot(after) + flat)), 0, 1);
}

}  // namespace editgauge::keeps
