#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace editgauge {

enum class Filter : std::uint8_t { bicubic, bilinear };

/// An 8-bit RGB picture that never changes. Copies are cheap and share their pixels.
class Image {
 public:
  /// These copy the pixels, and throw unless they are a non-empty CV_8UC3.
  static Image from_rgb(const cv::Mat& pixels);
  static Image from_bgr(const cv::Mat& pixels);

  /// Red, green, blue: not OpenCV's usual order. Rows follow each other without gaps.
  [[nodiscard]] const cv::Mat3b& rgb() const;
  [[nodiscard]] cv::Size size() const;

  /// As Pillow does it, to the bit.
  [[nodiscard]] Image resized(cv::Size size, Filter filter = Filter::bicubic) const;

  /// Equal for equal pixels, whichever file they came from.
  [[nodiscard]] const std::string& digest() const;

 private:
  struct State;
  explicit Image(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace editgauge
