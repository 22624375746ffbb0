#pragma once

#include <algorithm>
#include <editgauge/image.hpp>
#include <editgauge/pipe.hpp>

namespace editgauge {

/// As transformers' processors do it: the shorter side becomes `shorter`, and the middle square of `side` is cut out.
inline Image middle_of(const Image& image, int side, int shorter, Filter filter = Filter::bicubic) {
  const cv::Size2d size = image.size();
  const double least = std::min(size.width, size.height);
  const Image scaled = image.resized(
      {static_cast<int>(shorter * size.width / least), static_cast<int>(shorter * size.height / least)}, filter);
  return Image::from_rgb(
      scaled.rgb()(cv::Rect((scaled.size().width - side) / 2, (scaled.size().height - side) / 2, side, side)));
}

/// The suites show a model the edit's own file, and not one that was first brought to the reference's size.
inline const Image& edit_as_saved(const Request& request) {
  return request.own_edit && !request.covered ? *request.own_edit : request.edited;
}

}  // namespace editgauge
