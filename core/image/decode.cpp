#include "image/decode.hpp"

#include <editgauge/error.hpp>
#include <limits>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "image/header.hpp"
#include "image/jpeg.hpp"
#include "image/png.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace editgauge {
namespace {

/// Grey, BGR or BGRA, of 8 or 16 bits, upright.
struct Samples {
  ImageHeader header;
  cv::Mat pixels;
};

cv::Mat upright(cv::Mat pixels, int orientation) {
  if (orientation >= 5) pixels = pixels.t();
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
  const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
  if (mirrors_x) cv::flip(pixels, pixels, 1);
  if (mirrors_y) cv::flip(pixels, pixels, 0);
  return pixels;
}

cv::Mat decode_with_opencv(std::string_view bytes, cv::ImreadModes mode = cv::IMREAD_UNCHANGED) {
  try {
    return cv::imdecode(cv::_InputArray(reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())),
                        mode);
  } catch (const cv::Exception&) {
    return {};
  }
}

cv::Mat decode_stored(const std::string& bytes, const ImageHeader& header, bool palette_as_indices) {
  if (header.format == ImageFormat::jpeg) return decode_jpeg(bytes);
  if (header.format == ImageFormat::png) return decode_with_opencv(bare_png(bytes, palette_as_indices));
  if (header.has_palette)
    return decode_with_opencv(bytes, cv::IMREAD_COLOR);  // Left to itself, OpenCV makes such a TIFF grey.
  if (!header.straight_alpha_mark) return decode_with_opencv(bytes);
  // libtiff multiplies colours by alpha, unless it is told that this has been done.
  std::string relabelled = bytes;
  relabelled.at(*header.straight_alpha_mark) = 1;
  return decode_with_opencv(relabelled);
}

Samples decode_samples(const ImageFile& file, bool palette_as_indices = false) {
  try {
    const ImageHeader header = read_header(ImageBytes(file.content));
    const cv::Mat pixels = decode_stored(file.content, header, palette_as_indices);
    if (pixels.empty()) throw Error("the file is truncated or damaged; write or copy it again");
    if (pixels.depth() != CV_8U && pixels.depth() != CV_16U) {
      throw Error("its samples are signed or floating-point; save it with 8 or 16 bits a channel");
    }
    if (pixels.channels() == 2 || pixels.channels() > 4)
      throw Error("it has {} channels; save it as RGB", pixels.channels());
    // OpenCV turns a TIFF by itself, and no other format when it is asked for alpha.
    return {header, header.format == ImageFormat::tiff ? pixels : upright(pixels, header.orientation)};
  } catch (const Error& fault) {
    throw Error("{}: {}", file.name, fault.what());
  }
}

/// From 0 to 1. Empty if there is no such channel.
cv::Mat alpha_of(const cv::Mat& pixels) {
  cv::Mat alpha;
  if (pixels.channels() != 4) return alpha;
  cv::extractChannel(pixels, alpha, 3);
  alpha.convertTo(alpha, CV_32F, pixels.depth() == CV_8U ? 1.0 / 255 : 1.0 / 65535);
  return alpha;
}

/// The largest of each pixel's colour channels.
cv::Mat brightness_of(const cv::Mat& pixels) {
  std::vector<cv::Mat> channels;
  cv::split(pixels, channels);
  return channels.size() == 1 ? channels[0] : cv::Mat(cv::max(cv::max(channels[0], channels[1]), channels[2]));
}

cv::Mat marked_region(const ImageFile& file) {
  const auto [header, pixels] = decode_samples(file);
  if (const cv::Mat alpha = alpha_of(pixels); !alpha.empty() && cv::countNonZero(alpha < 0.5) > 0) return alpha < 0.5;

  const cv::Mat brightness = brightness_of(pixels);
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(brightness, &darkest, &brightest);
  // A palette that does not set black against other colours is only for show: the indices are the labels.
  if (header.has_palette && (darkest > 0 || brightest == 0) && darkest < 255)
    return brightness_of(decode_samples(file, true).pixels) > 0;
  // Lossy coding leaves faint ripples around every edge.
  return brightness > (header.lossy ? brightest / 2 : 0);
}

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path, std::string called) : name(std::move(called)) {
  try {
    const InputFile file(path);
    if (file.size() > std::numeric_limits<int>::max()) throw Error("{}: the file is over 2 GiB", name);
    content = file.read(0, file.size());
  } catch (const Error& fault) {
    const std::string_view message = fault.what();
    if (!message.starts_with(path.native())) throw;
    throw Error("{}{}", name, message.substr(path.native().size()));
  }
  sha256 = editgauge::sha256(content);
}

DecodedImage decode_image(const ImageFile& file) {
  auto [header, pixels] = decode_samples(file);
  const cv::Mat alpha = alpha_of(pixels);
  // The high byte, as Pillow takes it. The offset turns OpenCV's rounding into a floor.
  if (pixels.depth() == CV_16U) pixels.convertTo(pixels, CV_8U, 1.0 / 256, -127.5 / 256);
  cv::Mat rgb;
  cv::cvtColor(pixels, rgb,
               pixels.channels() == 1   ? cv::COLOR_GRAY2RGB
               : pixels.channels() == 3 ? cv::COLOR_BGR2RGB
                                        : cv::COLOR_BGRA2RGB);
  return {.image = Image::from_rgb(rgb),
          .exif_rotated = header.orientation != 1,
          .transparent = !alpha.empty() && cv::countNonZero(alpha < 0.999) > 0};
}

Mask decode_mask(const ImageFile& file, cv::Size size) { return Mask(marked_region(file)).resized(size); }

}  // namespace editgauge
