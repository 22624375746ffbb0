#include "grading/edge_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace editgauge::grading {
namespace {

/// An edge's direction is taken from so wide a blur, in pixels.
constexpr double direction_blur = 2;

/// A neighbour must be this much stronger to suppress a pixel, so that a flat ridge stays.
constexpr float stronger = 1.01F;

cv::Mat1f derivative(const cv::Mat1f& map, int in_x, int in_y) {
  cv::Mat1f result;
  cv::Sobel(map, result, CV_32F, in_x, in_y, 3, 1, 0, cv::BORDER_REPLICATE);
  return result;
}

cv::Mat blurred(const cv::Mat& map) {
  cv::Mat result;
  cv::GaussianBlur(map, result, {}, direction_blur);
  return result;
}

/// Whether a pass of the thinning takes the pixel away. The second pass is the first one turned by half.
bool is_thinned_out(const cv::Mat1b& marks, cv::Point pixel, int turn) {
  // Anticlockwise from the east.
  static const std::array<cv::Point, 8> around{{{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  const auto is_set = [&](std::size_t i) { return marks(pixel + turn * around.at(i % 8)) != 0; };
  int branches = 0;
  int pairs = 0;
  int other_pairs = 0;
  for (std::size_t i = 0; i < 8; i += 2) {
    branches += static_cast<int>(!is_set(i) && (is_set(i + 1) || is_set(i + 2)));
    pairs += static_cast<int>(is_set(i) || is_set(i + 1));
    other_pairs += static_cast<int>(is_set(i + 1) || is_set(i + 2));
  }
  const int neighbours = std::min(pairs, other_pairs);
  const bool is_sheltered = is_set(0) && (is_set(1) || is_set(2) || !is_set(7));
  return branches == 1 && (neighbours == 2 || neighbours == 3) && !is_sheltered;
}

}  // namespace

cv::Mat1f sobel(const cv::Mat1f& map) {
  cv::Mat1f length;
  cv::magnitude(derivative(map, 1, 0), derivative(map, 0, 1), length);
  return length;
}

void add_edges_of_mask(const cv::Mat1f& logits, cv::Mat1f& strengths) {
  const cv::Mat mask = logits > 0;
  const cv::Rect near = (cv::boundingRect(mask) + cv::Point(-1, -1) + cv::Size(2, 2)) & cv::Rect({}, logits.size());
  cv::Mat odds_against;
  cv::exp(-logits(near), odds_against);
  const cv::Mat1f gradient = sobel(cv::Mat(1 / cv::Mat(1 + odds_against)));

  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask(near), outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  cv::Mat1f there = strengths(near);
  for (const auto& outline : outlines) {
    for (const cv::Point pixel : outline) there(pixel) = std::max(there(pixel), gradient(pixel));
  }
}

cv::Mat1f ridges_of(const cv::Mat1f& strengths) {
  // Across a ridge is the way that the slopes around it point, whether up or down: that of their structure tensor.
  const cv::Mat1f in_x = derivative(strengths, 1, 0);
  const cv::Mat1f in_y = derivative(strengths, 0, 1);
  cv::Mat angle;
  cv::phase(blurred(in_x.mul(in_x) - in_y.mul(in_y)), blurred(in_x.mul(in_y, 2)), angle);
  std::array<cv::Mat, 2> across;
  cv::polarToCart(cv::noArray(), angle / 2, across[0], across[1]);
  cv::Mat2f steps;
  cv::merge(across, steps);

  cv::Mat1f ridges;
  cv::normalize(strengths, ridges, 1, 0, cv::NORM_INF);
  for (const float side : {-1.0F, 1.0F}) {
    cv::Mat2f places = steps.clone();
    for (auto place = places.begin(); place != places.end(); ++place)
      *place = side * *place + cv::Vec2f(cv::Point2f(place.pos()));
    cv::Mat neighbours;
    cv::remap(strengths, neighbours, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    ridges.setTo(0, neighbours > stronger * strengths);
  }
  return ridges;
}

cv::Mat1b thinned(const cv::Mat1b& marks) {
  cv::Mat1b framed;
  cv::copyMakeBorder(marks, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  std::vector<cv::Point> left;
  cv::findNonZero(framed, left);
  for (std::size_t before = 0; std::exchange(before, left.size()) != left.size();) {
    for (const int turn : {1, -1}) {
      const auto worn =
          std::ranges::partition(left, [&](cv::Point pixel) { return !is_thinned_out(framed, pixel, turn); });
      for (const cv::Point pixel : worn) framed(pixel) = 0;
      left.erase(worn.begin(), worn.end());
    }
  }
  return framed(cv::Rect({1, 1}, marks.size())).clone();
}

cv::Mat1b outline_of(const cv::Mat1b& mask) {
  cv::Mat inside;
  cv::erode(mask, inside, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  return cv::Mat(mask & ~inside);
}

}  // namespace editgauge::grading
