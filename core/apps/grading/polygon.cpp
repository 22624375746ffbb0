#include "grading/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

namespace editgauge::grading {
namespace {

// COCO traces the outline on a grid that is five times finer. Wherever it steps across the middle of a column of
// pixels, that column changes from outside to inside, or back.
constexpr int fineness = 5;

/// Towards zero after adding a half, which is not the nearest for negative numbers.
int rounded(double value) { return static_cast<int>(value + 0.5); }  // NOLINT(bugprone-incorrect-roundings)

/// A point for each step along the longer axis. They are the same whichever end comes first.
void trace(cv::Point from, cv::Point to, std::vector<cv::Point>& outline) {
  const bool is_steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  const auto turned = [&](cv::Point point) { return is_steep ? cv::Point(point.y, point.x) : point; };
  cv::Point low = turned(from);
  cv::Point high = turned(to);
  const bool is_backwards = low.x > high.x;
  if (is_backwards) std::swap(low, high);
  const int steps = high.x - low.x;
  const double slope = static_cast<double>(high.y - low.y) / std::max(steps, 1);
  for (int i = 0; i <= steps; ++i) {
    const int step = is_backwards ? steps - i : i;
    outline.push_back(turned({low.x + step, rounded(low.y + slope * step)}));
  }
}

Mask fill_one(const Polygon& polygon, cv::Size size) {
  const auto fine = [](Point point) { return cv::Point(rounded(fineness * point.x), rounded(fineness * point.y)); };
  std::vector<cv::Point> outline;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    trace(fine(polygon[i]), fine(polygon[(i + 1) % polygon.size()]), outline);

  std::vector<std::int64_t> changes{size.area()};  // as places down the columns
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const int left = std::min(outline[i - 1].x, outline[i].x);
    const bool crosses = outline[i - 1].x != outline[i].x && left % fineness == fineness / 2;
    if (!crosses || left / fineness >= size.width) continue;
    const double y = (std::min(outline[i - 1].y, outline[i].y) + 0.5) / fineness - 0.5;
    changes.push_back(std::int64_t{left / fineness} * size.height + std::clamp(cvCeil(y), 0, size.height));
  }
  std::ranges::sort(changes);
  std::adjacent_difference(changes.begin(), changes.end(), changes.begin());
  return decode(size, changes);
}

}  // namespace

Mask fill(std::span<const Polygon> polygons, cv::Size size) {
  cv::Mat1b all(size, 0);
  for (const Polygon& polygon : polygons) all |= fill_one(polygon, size).pixels();
  return Mask(all);
}

}  // namespace editgauge::grading
