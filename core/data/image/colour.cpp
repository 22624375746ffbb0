#include "image/colour.hpp"

#include <lcms2.h>

#include <array>
#include <editgauge/error.hpp>
#include <editgauge/shared_cache.hpp>
#include <map>
#include <opencv2/core.hpp>

namespace editgauge {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// From one profile and type of pixel to sRGB. Threads may share it.
class Conversion {
 public:
  Conversion(const std::string& profile, int type) {
    const Profile source(cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
                         &cmsCloseProfile);
    if (!source) return;
    is_for_grey_ = cmsGetColorSpace(source.get()) == cmsSigGrayData;
    const bool has_inks = CV_MAT_CN(type) == 4;
    if (is_for_grey_ && has_inks) return;
    // A grey image comes with three equal channels, of which two are skipped.
    const int of_colours = is_for_grey_ ? TYPE_GRAY_8 | EXTRA_SH(2) : TYPE_RGB_8;
    const int layout = (has_inks ? TYPE_CMYK_8 : of_colours) & ~BYTES_SH(7);
    const Profile srgb(cmsCreate_sRGBProfile(), &cmsCloseProfile);
    transform_.reset(cmsCreateTransform(source.get(), static_cast<cmsUInt32Number>(layout | CV_ELEM_SIZE1(type)),
                                        srgb.get(), TYPE_RGB_8, INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE));
    if (transform_ && !has_inks && changes_nothing(type)) transform_.reset();
  }

  [[nodiscard]] bool applies_to(const cv::Mat& pixels) const {
    if (!transform_ || !is_for_grey_) return transform_ != nullptr;
    std::array<cv::Mat, 3> channels;
    cv::split(pixels, channels.data());
    return cv::norm(channels[0], channels[1], cv::NORM_INF) + cv::norm(channels[0], channels[2], cv::NORM_INF) == 0;
  }

  [[nodiscard]] cv::Mat operator()(const cv::Mat& pixels) const {
    cv::Mat3b rgb(pixels.size());
    for (int y = 0; y < pixels.rows; ++y)
      cmsDoTransform(transform_.get(), pixels.ptr(y), rgb.ptr(y), static_cast<cmsUInt32Number>(pixels.cols));
    return rgb;
  }

  /// Roughly, for the cache.
  [[nodiscard]] static std::size_t bytes() { return std::size_t{1} << 20; }

 private:
  /// Many profiles are sRGB but for rounding. A file with one of those must equal its copy without.
  [[nodiscard]] bool changes_nothing(int type) const {
    constexpr int steps = 18;
    cv::Mat3b probe(1, steps * steps * steps);
    for (int i = 0; i < probe.cols; ++i) {
      const cv::Vec3i place(i % steps, i / steps % steps, i / steps / steps);
      probe(i) = (is_for_grey_ ? cv::Vec3i::all(place[0]) : place) * (255 / (steps - 1));
    }
    cv::Mat given;
    probe.convertTo(given, type, CV_MAT_DEPTH(type) == CV_8U ? 1 : 257);
    return cv::norm((*this)(given), probe, cv::NORM_L1) < 0.5 * 3 * probe.cols;
  }

  std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform_{nullptr, &cmsDeleteTransform};
  bool is_for_grey_ = false;
};

}  // namespace

cv::Mat to_srgb(const cv::Mat& pixels, const std::string& profile) {
  if (profile.empty()) return {};
  static SharedCache<Conversion> conversions(16 * Conversion::bytes());
  const auto conversion = conversions.get(fmt::format("{} {}", pixels.type(), profile),
                                          [&] { return std::make_shared<Conversion>(profile, pixels.type()); });
  return conversion->applies_to(pixels) ? (*conversion)(pixels) : cv::Mat();
}

std::string profile_of_codes(int primaries, int transfer) {
  if (transfer == 16 || transfer == 18)
    throw Error("it has high dynamic range ({}); export it in standard range", transfer == 16 ? "PQ" : "HLG");
  static const std::map<int, cmsCIExyYTRIPLE> wide_gamuts{
      {9, {{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}}},    // BT.2020
      {12, {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}}}};  // Display P3
  static const std::map<int, double> gammas{{4, 2.2}, {5, 2.8}, {8, 1}};
  if (!wide_gamuts.contains(primaries) && !gammas.contains(transfer)) return "";

  // Viewers show a still picture with one of television's curves as they show sRGB.
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  constexpr cmsCIExyYTRIPLE srgb_gamut{{0.640, 0.330, 1}, {0.300, 0.600, 1}, {0.150, 0.060, 1}};
  constexpr cmsCIExyY d65{0.3127, 0.3290, 1};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      gammas.contains(transfer) ? cmsBuildGamma(nullptr, gammas.at(transfer))
                                : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()),
      &cmsFreeToneCurve);
  std::array curves{curve.get(), curve.get(), curve.get()};
  const Profile made(
      cmsCreateRGBProfile(&d65, wide_gamuts.contains(primaries) ? &wide_gamuts.at(primaries) : &srgb_gamut,
                          curves.data()),
      &cmsCloseProfile);
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(made.get(), nullptr, &size);
  std::string profile(size, '\0');
  cmsSaveProfileToMem(made.get(), profile.data(), &size);
  return profile;
}

}  // namespace editgauge
