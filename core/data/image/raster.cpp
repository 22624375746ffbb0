#include "image/raster.hpp"

#include <xxhash.h>

#include <editgauge/error.hpp>
#include <limits>
#include <opencv2/imgcodecs.hpp>

#include "image/header.hpp"
#include "image/heif.hpp"
#include "image/jpeg.hpp"
#include "image/png.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace editgauge {
namespace {

cv::Mat decode_with_opencv(std::string_view bytes, cv::ImreadModes mode = cv::IMREAD_UNCHANGED) {
  try {
    return cv::imdecode(cv::_InputArray(reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())),
                        mode);
  } catch (const cv::Exception&) {
    return {};
  }
}

cv::Mat decode_png(const std::string& bytes, const ImageHeader& header) {
  cv::Mat pixels = decode_with_opencv(bare_png(bytes, false));
  if (!header.transparent_grey || pixels.empty() || pixels.channels() != 1) return pixels;
  cv::Mat alpha;
  cv::Mat(pixels != *header.transparent_grey).convertTo(alpha, pixels.type(), 257);
  cv::merge(std::vector{pixels, pixels, pixels, alpha}, pixels);
  return pixels;
}

Raster decode_tiff(const std::string& bytes, const ImageHeader& header) {
  // Left to itself, OpenCV makes a TIFF with a palette grey.
  if (header.has_palette) return {decode_with_opencv(bytes, cv::IMREAD_COLOR)};
  if (!header.relabelling) return {decode_with_opencv(bytes)};
  std::string relabelled = bytes;
  relabelled.at(header.relabelling->offset) = header.relabelling->value;
  Raster raster{decode_with_opencv(relabelled)};
  if (!raster.pixels.empty() && raster.pixels.channels() == 1)
    throw Error("the alpha of a grey TIFF cannot be read; save it as PNG");
  if (!header.has_inks || raster.pixels.channels() != 4) return raster;
  const cv::Mat swapped = raster.pixels.clone();  // OpenCV took the first three inks for red, green and blue.
  cv::mixChannels(swapped, raster.pixels, {0, 2, 2, 0});
  raster.order = Raster::Order::cmyk;
  return raster;
}

Raster decode_stored(const std::string& bytes, const ImageHeader& header) {
  switch (header.format) {
    case ImageFormat::jpeg:
      return decode_jpeg(bytes);
    case ImageFormat::png:
      return {decode_png(bytes, header)};
    case ImageFormat::tiff:
      return decode_tiff(bytes, header);
    case ImageFormat::heif:
      return decode_heif(bytes);
    default:
      return {decode_with_opencv(bytes)};
  }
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

ImageFile ImageFile::of_bytes(std::string bytes, std::string called) {
  ImageFile file;
  file.name = std::move(called);
  file.sha256 = editgauge::sha256(bytes);
  file.content = std::move(bytes);
  return file;
}

cv::Mat1f Raster::alpha() const {
  cv::Mat channel;
  if (pixels.channels() != 4 || order == Order::cmyk) return channel;
  cv::extractChannel(pixels, channel, 3);
  channel.convertTo(channel, CV_32F, pixels.depth() == CV_8U ? 1.0 / 255 : 1.0 / 65535);
  return channel;
}

std::string Raster::digest() const {
  const auto hash_of = [](const cv::Mat& values) {
    const cv::Mat whole = values.isContinuous() ? values : values.clone();
    const XXH128_hash_t hash = XXH3_128bits(whole.data, whole.total() * whole.elemSize());
    return fmt::format("{}x{}x{} {:x}-{:x}", whole.cols, whole.rows, whole.type(), hash.high64, hash.low64);
  };
  return fmt::format("{} {} {} {} {} {} {}", hash_of(pixels), hash_of(indices), static_cast<int>(order), premultiplied,
                     lossy, orientation, sha256(profile));
}

Raster read_raster(const ImageFile& file, bool with_indices) try {
  const ImageHeader header = read_header(ImageBytes(file.content));
  Raster raster = decode_stored(file.content, header);
  const cv::Mat& pixels = raster.pixels;
  if (pixels.empty()) throw Error("the file is truncated or damaged; write or copy it again");
  if (pixels.depth() != CV_8U && pixels.depth() != CV_16U)
    throw Error("its samples are signed or floating-point; save it with 8 or 16 bits a channel");
  if (pixels.channels() == 2 || pixels.channels() > 4)
    throw Error("it has {} channels; save it as RGB", pixels.channels());

  raster.premultiplied |= header.premultiplied;
  raster.lossy = header.lossy;
  // OpenCV turns a TIFF by itself, and no other format when it is asked for alpha.
  raster.orientation = header.format == ImageFormat::tiff ? 1 : header.orientation;
  if (raster.profile.empty()) raster.profile = header.profile;
  if (with_indices && header.has_palette && header.format == ImageFormat::png)
    cv::extractChannel(decode_with_opencv(bare_png(file.content, true)), raster.indices, 0);
  return raster;
} catch (const Error& fault) {
  throw Error("{}: {}", file.name, fault.what());
}

cv::Mat upright(const cv::Mat& pixels, int orientation) {
  if (orientation == 1) return pixels;
  cv::Mat turned = orientation >= 5 ? cv::Mat(pixels.t()) : pixels.clone();
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) cv::flip(turned, turned, 1);
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) cv::flip(turned, turned, 0);
  return turned;
}

}  // namespace editgauge
