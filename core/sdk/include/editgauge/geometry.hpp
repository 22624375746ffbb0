#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

namespace editgauge {

/// A place in an image, in pixels from its top left corner.
struct Point {
  double x = 0;
  double y = 0;
};

/// Two corners, in pixels. They may be fractional, and are kept as the user gave them, even when they make no sense.
struct Box {
  double x1 = 0;
  double y1 = 0;
  double x2 = 0;
  double y2 = 0;

  /// Why the box marks nothing in an image of this size, if it does not. A box may reach past the edges.
  [[nodiscard]] std::optional<std::string> defect(cv::Size image) const;

  /// The pixels from (x1, y1) up to but excluding (x2, y2), with fractions dropped, cut to the image.
  [[nodiscard]] cv::Rect pixels(cv::Size image) const;

  /// 0 unless its corners are in order.
  [[nodiscard]] double area() const;
  [[nodiscard]] Box intersection(const Box& other) const;

  /// The same region after the image is stretched from one size to another.
  [[nodiscard]] Box rescaled(cv::Size from, cv::Size to) const;

  friend bool operator==(const Box&, const Box&) = default;
};

/// Intersection over union. 0 if neither has an area.
double iou(const Box& first, const Box& second);

}  // namespace editgauge
