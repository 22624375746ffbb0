#pragma once

#include <editgauge/pipe.hpp>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "common/english/instruction.hpp"

namespace editgauge {

/// What the instruction asks for. A preparer that has read it decides the kind.
english::Intent intent_of(const Request& request);

/// 0 up to `low`, 1 from `high`, and straight between them.
double ramp(double value, double low, double high);

cv::Mat blurred(const cv::Mat& values, double sigma);

/// For each pixel, the distance of two colours in CIELAB. The eye just notices about 2.
cv::Mat1f colour_distance(const cv::Mat3f& first, const cv::Mat3f& second);

/// Sets the outer 4% of a view's map to 0. Editors stamp their watermarks there, and pad and trim.
cv::Mat1f without_rim(const cv::Mat1f& map);

/// A pair in CIELAB, with as many pixels as 256x256, so that no threshold depends on the files' sizes.
class EditView {
 public:
  explicit EditView(const Request& request);

  [[nodiscard]] cv::Size size() const { return ref.size(); }
  [[nodiscard]] cv::Rect pixels_of(const Box& box) const { return box.rescaled(full_, size()).pixels(size()); }
  [[nodiscard]] Box box_of(const cv::Rect2d& pixels) const;

  /// The pair's mask, or else its boxes without those to keep. Each box grows by this share of its sides.
  [[nodiscard]] cv::Mat1b edit_region(double margin) const;

  cv::Mat3f ref;
  cv::Mat3f edited;
  std::vector<Box> to_keep;

 private:
  cv::Size full_;
  std::optional<Mask> mask_;
  std::vector<Box> to_edit_;
};

}  // namespace editgauge
