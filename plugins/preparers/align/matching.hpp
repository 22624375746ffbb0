#pragma once

#include <opencv2/core/mat.hpp>

#include "transform.hpp"

// The two images are grey, and of one size. `usable` marks where in the reference to look.
namespace editgauge::align {

/// SIFT's features. They match whatever the transform, but only to about a pixel.
class Features {
 public:
  /// They are looked for in the image stretched to `shape`.
  Features(const cv::Mat1b& image, cv::Size shape, const cv::Mat1b& usable = {});

  [[nodiscard]] std::vector<Match> matches_in(const Features& edited) const;

 private:
  std::vector<cv::Point2d> places_;
  cv::Mat descriptors_;
};

/// Small patches about the reference's corners. They match to a tenth of a pixel, but only near a guess.
class Patches {
 public:
  Patches(const cv::Mat1b& ref, const cv::Mat1b& edited, const cv::Mat1b& usable);

  [[nodiscard]] std::vector<Match> matches_near(const Transform& guess) const;

 private:
  cv::Mat1f ref_;
  cv::Mat1f edited_;
  std::vector<cv::Point> corners_;
};

}  // namespace editgauge::align
