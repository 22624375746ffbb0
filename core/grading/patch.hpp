#pragma once

#include <cstdint>
#include <editgauge/mask.hpp>

namespace editgauge::grading {

/// A mask cut down to its bounding box, so that many can be kept and compared.
class Patch {
 public:
  explicit Patch(const Mask& mask);

  [[nodiscard]] const cv::Rect& bounds() const { return bounds_; }
  [[nodiscard]] const cv::Mat1b& pixels() const { return pixels_; }
  [[nodiscard]] std::int64_t area() const { return area_; }
  [[nodiscard]] Mask whole(cv::Size image) const;

 private:
  cv::Rect bounds_;
  cv::Mat1b pixels_;
  std::int64_t area_;
};

/// IoU as COCO has it: 0 if they share nothing, and against a crowd, the share of `found` that lies in it.
double overlap(const Patch& found, const Patch& truth, bool is_crowd = false);

}  // namespace editgauge::grading
