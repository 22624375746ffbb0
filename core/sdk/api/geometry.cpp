#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <editgauge/geometry.hpp>

namespace editgauge {

std::optional<std::string> Box::defect(cv::Size image) const {
  if (!std::isfinite(x1) || !std::isfinite(y1) || !std::isfinite(x2) || !std::isfinite(y2)) {
    return "a corner is not a finite number";
  }
  if (x2 < x1 || y2 < y1) return "its corners are reversed; boxes are x1, y1, x2, y2";
  if (x2 == x1 || y2 == y1) return "it has no area";
  if (x2 <= 0 || y2 <= 0 || x1 >= image.width || y1 >= image.height) {
    return fmt::format("it lies outside the {}x{} image", image.width, image.height);
  }
  return std::nullopt;
}

cv::Rect Box::pixels(cv::Size image) const {
  if (defect(image)) return {};
  const auto cut = [](double position, int limit) { return static_cast<int>(std::clamp<double>(position, 0, limit)); };
  return {cv::Point(cut(x1, image.width), cut(y1, image.height)),
          cv::Point(cut(x2, image.width), cut(y2, image.height))};
}

Box Box::rescaled(cv::Size from, cv::Size to) const {
  // Multiplying first keeps an edge exactly on the edge.
  return {x1 * to.width / from.width, y1 * to.height / from.height, x2 * to.width / from.width,
          y2 * to.height / from.height};
}

double Box::area() const { return std::max(x2 - x1, 0.0) * std::max(y2 - y1, 0.0); }

Box Box::intersection(const Box& other) const {
  return {std::max(x1, other.x1), std::max(y1, other.y1), std::min(x2, other.x2), std::min(y2, other.y2)};
}

double iou(const Box& first, const Box& second) {
  const double shared = first.intersection(second).area();
  return shared > 0 ? shared / (first.area() + second.area() - shared) : 0;
}

}  // namespace editgauge
