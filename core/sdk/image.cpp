#include <xxhash.h>

#include <editgauge/error.hpp>
#include <editgauge/image.hpp>
#include <mutex>
#include <opencv2/core/check.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {

struct Image::State {
  cv::Mat3b rgb;
  std::once_flag digested;
  std::string digest;
};

Image::Image(std::shared_ptr<State> state) : state_(std::move(state)) {}

Image Image::from_rgb(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.dims != 2 || pixels.type() != CV_8UC3) {
    throw Error("an image needs CV_8UC3 pixels, but got {}x{} of {}", pixels.cols, pixels.rows,
                cv::typeToString(pixels.type()));
  }
  auto state = std::make_shared<State>();
  state->rgb = pixels.clone();
  return Image(std::move(state));
}

Image Image::from_bgr(const cv::Mat& pixels) {
  Image image = from_rgb(pixels);
  cv::cvtColor(pixels, image.state_->rgb, cv::COLOR_BGR2RGB);
  return image;
}

const cv::Mat3b& Image::rgb() const { return state_->rgb; }

cv::Size Image::size() const { return state_->rgb.size(); }

const std::string& Image::digest() const {
  std::call_once(state_->digested, [this] {
    const XXH128_hash_t hash = XXH3_128bits(rgb().data, rgb().total() * rgb().elemSize());
    state_->digest = fmt::format("{}x{}-{:016x}{:016x}", rgb().cols, rgb().rows, hash.high64, hash.low64);
  });
  return state_->digest;
}

}  // namespace editgauge
