#include "common/edit_view.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

cv::Mat3f small_in_lab(const Image& image) {
  constexpr double side = 256;
  const double stretch = std::sqrt(std::clamp(image.size().aspectRatio(), 1.0 / 16, 16.0));
  cv::Mat pixels;
  cv::resize(image.rgb(), pixels, {cvRound(side * stretch), cvRound(side / stretch)}, 0, 0, cv::INTER_AREA);
  pixels.convertTo(pixels, CV_32F, 1.0 / 255);
  cv::cvtColor(pixels, pixels, cv::COLOR_RGB2Lab);
  return pixels;
}

}  // namespace

english::Intent intent_of(const Request& request) {
  english::Intent intent = english::read_instruction(request.instruction);
  for (const Json& findings : request.prepared) {
    if (findings.contains("kind") && findings.at("kind").is_string() && findings.at("kind") != "unknown")
      intent.kind = findings.at("kind");
  }
  return intent;
}

double ramp(double value, double low, double high) { return std::clamp((value - low) / (high - low), 0.0, 1.0); }

cv::Mat blurred(const cv::Mat& values, double sigma) {
  cv::Mat result;
  cv::GaussianBlur(values, result, {}, sigma);
  return result;
}

cv::Mat1f colour_distance(const cv::Mat3f& first, const cv::Mat3f& second) {
  const cv::Mat difference = first - second;
  cv::Mat distance;
  cv::transform(difference.mul(difference), distance, cv::Matx13f(1, 1, 1));
  cv::sqrt(distance, distance);
  return distance;
}

cv::Mat1f without_rim(const cv::Mat1f& map) {
  const cv::Point rim(map.size() / 25);
  const cv::Rect middle(rim, cv::Point(map.size()) - rim);
  cv::Mat1f result(map.size(), 0);
  map(middle).copyTo(result(middle));
  return result;
}

EditView::EditView(const Request& request)
    : ref(small_in_lab(request.ref)),
      edited(small_in_lab(request.edited)),
      full_(request.ref.size()),
      mask_(request.edit_mask) {
  const auto is_kept = [&](std::size_t i) { return i < request.roles.size() && request.roles[i] == Role::keep; };
  for (std::size_t i = 0; i < request.boxes.size(); ++i) {
    if (!request.boxes[i].defect(full_)) (is_kept(i) ? to_keep : to_edit_).push_back(request.boxes[i]);
  }
  for (std::size_t i = 0; i < request.edited_boxes.size(); ++i) {
    if (!request.edited_boxes[i].defect(full_) && !is_kept(i)) to_edit_.push_back(request.edited_boxes[i]);
  }
}

Box EditView::box_of(const cv::Rect2d& pixels) const {
  const auto [x1, y1, x2, y2] = Box{pixels.x, pixels.y, pixels.br().x, pixels.br().y}.rescaled(size(), full_);
  return Box{std::floor(x1), std::floor(y1), std::ceil(x2), std::ceil(y2)}.intersection(
      {0, 0, 1.0 * full_.width, 1.0 * full_.height});
}

cv::Mat1b EditView::edit_region(double margin) const {
  cv::Mat1b region(size(), 0);
  if (mask_) {
    cv::resize(mask_->pixels(), region, size(), 0, 0, cv::INTER_AREA);
    return Mask(region).pixels();
  }
  for (const auto& [x1, y1, x2, y2] : to_edit_) {
    const double x = margin * (x2 - x1);
    const double y = margin * (y2 - y1);
    region(pixels_of({x1 - x, y1 - y, x2 + x, y2 + y})) = 255;
  }
  return region;
}

}  // namespace editgauge
