#include "image/decode.hpp"

#include <opencv2/imgproc.hpp>

#include "image/colour.hpp"

namespace editgauge {
namespace {

/// The high byte, as Pillow takes it. The offset turns OpenCV's rounding into a floor.
cv::Mat in_eight_bits(cv::Mat pixels) {
  if (pixels.depth() == CV_16U) pixels.convertTo(pixels, CV_8U, 1.0 / 256, -127.5 / 256);
  return pixels;
}

/// Without a profile, a colour is what its ink leaves, dimmed by the black.
cv::Mat rgb_of_inks(const cv::Mat& inks) {
  std::vector<cv::Mat> left;
  cv::split(~in_eight_bits(inks), left);
  for (std::size_t i = 0; i < 3; ++i) left[i] = left[i].mul(left[3], 1.0 / 255);
  cv::Mat rgb;
  cv::merge(left.data(), 3, rgb);
  return rgb;
}

/// RGB at the raster's depth, without alpha.
cv::Mat colours_of(const Raster& raster, const cv::Mat1f& alpha) {
  const bool is_bgr = raster.order == Raster::Order::bgr;
  cv::Mat rgb;
  if (raster.pixels.channels() == 3 && !is_bgr) return raster.pixels;
  if (raster.pixels.channels() == 1) cv::cvtColor(raster.pixels, rgb, cv::COLOR_GRAY2RGB);
  if (raster.pixels.channels() == 3) cv::cvtColor(raster.pixels, rgb, cv::COLOR_BGR2RGB);
  if (raster.pixels.channels() != 4) return rgb;
  cv::cvtColor(raster.pixels, rgb, is_bgr ? cv::COLOR_BGRA2RGB : cv::COLOR_RGBA2RGB);
  if (raster.premultiplied) {
    cv::Mat divisor;
    cv::cvtColor(cv::Mat(cv::max(alpha, 1e-6)), divisor, cv::COLOR_GRAY2RGB);
    cv::divide(rgb, divisor, rgb, 1, rgb.type());
  }
  return rgb;
}

}  // namespace

DecodedImage render(const Raster& raster, const Decoding& decoding) {
  const bool as_displayed = decoding.rendering == Rendering::displayed;
  const bool has_inks = raster.order == Raster::Order::cmyk;
  const cv::Mat1f alpha = raster.alpha();
  const bool transparent = !alpha.empty() && cv::countNonZero(alpha < 0.999) > 0;

  const cv::Mat colours = has_inks ? raster.pixels : colours_of(raster, alpha);
  const cv::Mat converted = as_displayed ? to_srgb(colours, raster.profile) : cv::Mat();
  cv::Mat rgb = converted;
  if (rgb.empty()) rgb = has_inks ? rgb_of_inks(colours) : in_eight_bits(colours);
  if (as_displayed && transparent) {
    const auto [red, green, blue] = decoding.background;
    cv::blendLinear(rgb, cv::Mat(rgb.size(), CV_8UC3, cv::Scalar(red, green, blue)), alpha, cv::Mat1f(1 - alpha), rgb);
  }
  const int orientation = decoding.rendering == Rendering::stored ? 1 : raster.orientation;
  rgb = upright(rgb, orientation);
  const bool is_as_given = raster.owner && rgb.data == raster.owner->rgb().data;
  return {is_as_given ? *raster.owner : Image::from_rgb(rgb), orientation != 1, transparent, !converted.empty()};
}

}  // namespace editgauge
