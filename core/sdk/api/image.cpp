#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <editgauge/error.hpp>
#include <editgauge/image.hpp>
#include <mutex>
#include <opencv2/core/check.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

/// The memory of the last few images. malloc would give it back to the system, and fresh pages cost ten times the copy.
class Spares {
 public:
  /// Never destroyed, since a static image may outlive it.
  static Spares& all() {
    static auto& spares = *new Spares();
    return spares;
  }

  /// Empty if there is none of that size.
  cv::Mat3b take(cv::Size size) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(spares_, [&](const cv::Mat3b& spare) { return spare.size() == size; });
    return found != spares_.end() ? std::exchange(*found, {}) : cv::Mat3b();
  }

  void offer(cv::Mat3b& pixels) {
    // A copy of the matrix may outlive its image.
    if (pixels.empty() || pixels.total() > most_pixels || std::atomic_ref(pixels.u->refcount).load() > 1) return;
    const std::scoped_lock lock(mutex_);
    const auto gap = std::ranges::find_if(spares_, &cv::Mat3b::empty);
    std::swap(pixels, gap != spares_.end() ? *gap : spares_.at(turn_++ % spares_.size()));
  }

 private:
  static constexpr std::size_t most_pixels = std::size_t{2048} * 2048;

  std::mutex mutex_;
  std::array<cv::Mat3b, 4> spares_;
  std::size_t turn_ = 0;
};

}  // namespace

struct Image::State {
  ~State() { Spares::all().offer(rgb); }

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
  state->rgb = Spares::all().take(pixels.size());
  pixels.copyTo(state->rgb);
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
