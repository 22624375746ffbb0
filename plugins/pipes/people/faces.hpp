#pragma once

#include <array>
#include <editgauge/geometry.hpp>

#include "common/network.hpp"

namespace editgauge::people {

struct Face {
  Box box;
  float score = 0;
  std::array<cv::Point2d, 5> landmarks;  ///< the eyes, the nose and the mouth's corners, each from the left
};

/// For a FaceFinder. A FaceRecogniser also needs the group `recogniser`.
std::vector<Option> face_options();

/// Runs YuNet (Wu et al. 2023), or SCRFD (Guo et al. 2021).
class FaceFinder {
 public:
  FaceFinder(const Options& options, Context& context);

  /// The surest comes first.
  [[nodiscard]] std::vector<Face> operator()(const Image& image) const;

 private:
  ModelHandle<Network> network_;
  cv::Size size_;
};

/// Runs SFace (Zhong et al. 2021), or ArcFace (Deng et al. 2019).
class FaceRecogniser {
 public:
  FaceRecogniser(const Options& options, Context& context);

  [[nodiscard]] cv::Mat1f operator()(const Image& image, const Face& face) const;

 private:
  ModelHandle<Network> network_;
};

}  // namespace editgauge::people
