#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

namespace editgauge {

/// A set of pixels that never changes. Copies are cheap.
class Mask {
 public:
  /// The pixels that are not zero, in a matrix of one channel.
  explicit Mask(const cv::Mat& pixels);

  /// 255 inside and 0 outside, as OpenCV's `mask` arguments expect.
  [[nodiscard]] const cv::Mat1b& pixels() const { return pixels_; }
  [[nodiscard]] cv::Size size() const { return pixels_.size(); }
  [[nodiscard]] std::int64_t area() const;

  /// Each pixel takes the value under its centre.
  [[nodiscard]] Mask resized(cv::Size size) const;

 private:
  cv::Mat1b pixels_;
};

/// Intersection over union. Two empty masks agree, so they give 1.
double iou(const Mask& first, const Mask& second);

/// A mask in COCO's compressed run-length form, which pycocotools reads.
struct EncodedMask {
  cv::Size size{};
  std::int64_t area = 0;
  std::string counts{};
};

EncodedMask encode(const Mask& mask);

/// Throws if the runs do not add up to the size.
Mask decode(const EncodedMask& encoded);

/// From COCO's uncompressed form: the lengths of alternating runs down the columns, starting outside the mask.
Mask decode(cv::Size size, std::span<const std::int64_t> runs);

}  // namespace editgauge
