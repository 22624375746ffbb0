#include "image/decode.hpp"

#include <editgauge/error.hpp>
#include <limits>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/files.hpp"
#include "support/hash.hpp"

namespace editgauge {
namespace {

cv::Mat decode_bgr(std::string& bytes) {
  try {
    const cv::Mat buffer(1, static_cast<int>(bytes.size()), CV_8U, bytes.data());
    return cv::imdecode(buffer, cv::IMREAD_COLOR | cv::IMREAD_ANYDEPTH);
  } catch (const cv::Exception&) {
    return {};
  }
}

}  // namespace

ImageFile read_image(const std::filesystem::path& path) {
  const InputFile file(path);
  const std::uint64_t size = file.size();
  if (size == 0) throw Error("{}: the file is empty", path.string());
  if (size > std::numeric_limits<int>::max()) throw Error("{}: the file is over 2 GiB", path.string());

  std::string bytes = file.read(0, size);
  cv::Mat pixels = decode_bgr(bytes);
  if (pixels.empty()) {
    throw Error("{}: the file is truncated, damaged, or not a PNG, JPEG, WebP, TIFF, BMP or GIF image", path.string());
  }
  if (pixels.depth() == CV_16U) pixels.convertTo(pixels, CV_8U, 255.0 / 65535.0);
  if (pixels.depth() != CV_8U) {
    throw Error("{}: its samples are signed or floating-point; save it with 8 or 16 bits a channel", path.string());
  }
  cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
  return {Image::from_rgb(pixels), sha256(bytes)};
}

}  // namespace editgauge
