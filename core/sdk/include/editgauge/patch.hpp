#pragma once

#include <cstdint>
#include <editgauge/mask.hpp>

namespace editgauge {

/// A mask cut down to its bounding box, so that many can be kept and compared. Copies are cheap.
class Patch {
 public:
  /// It has no pixels.
  Patch() = default;
  /// `origin` is where the mask's corner lies in the image, if the mask is of a part of it.
  explicit Patch(const Mask& mask, cv::Point origin = {});

  [[nodiscard]] const cv::Rect& bounds() const { return bounds_; }
  /// Within the bounds; 255 inside and 0 outside.
  [[nodiscard]] const cv::Mat1b& pixels() const { return pixels_; }
  [[nodiscard]] std::int64_t area() const { return area_; }
  [[nodiscard]] bool contains(cv::Point pixel) const;

  /// As a mask of that part of the image.
  [[nodiscard]] Mask within(const cv::Rect& region) const;
  [[nodiscard]] Mask whole(cv::Size image) const { return within({{}, image}); }

 private:
  cv::Rect bounds_;
  cv::Mat1b pixels_;
  std::int64_t area_ = 0;
};

std::int64_t shared_area(const Patch& first, const Patch& second);

/// Intersection over union; 0 if they share nothing, even if both are empty.
double overlap(const Patch& first, const Patch& second);

/// The share of `part` that lies in `other`; 0 for an empty part.
double share_within(const Patch& part, const Patch& other);

/// What encode(patch.whole(image)) gives, in a time that does not grow with the image. The patch must lie in it.
EncodedMask encode(const Patch& patch, cv::Size image);

struct DeepestPixel {
  cv::Point pixel{};
  float depth = 0;  ///< the distance to the nearest pixel outside; 0 in an empty mask
};

/// By exact Euclidean distance. What is past the image's edge counts as outside. Of ties, the first row by row.
DeepestPixel deepest_pixel(const Patch& mask);

}  // namespace editgauge
