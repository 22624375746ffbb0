#include "image/mask_image.hpp"

#include <editgauge/error.hpp>
#include <opencv2/imgproc.hpp>

#include "image/decode.hpp"
#include "image/mask_clues.hpp"

namespace editgauge {
namespace {

using enum MaskRegion;

constexpr double near_black = 32;  // of 255

[[noreturn]] void refuse(std::string_view cause, std::string_view choices) {
  throw Error("the mask {}; set dataset.mask_region to {}", cause, choices);
}

/// A mask image, upright, beside its reference.
class MaskImage {
 public:
  MaskImage(const Raster& raster, const Image& ref, const Decoding& decoding)
      : ref_(ref), lossy_(raster.lossy), full_(raster.pixels.depth() == CV_8U ? 255 : 65535) {
    const int orientation = decoding.rendering == Rendering::stored ? 1 : raster.orientation;
    const bool has_inks = raster.order == Raster::Order::cmyk;
    levels_ = Levels(has_inks ? cv::Mat(render(raster, decoding).image.rgb()) : upright(raster.pixels, orientation));
    if (const cv::Mat1f alpha = raster.alpha(); !alpha.empty() && cv::countNonZero(alpha < 0.5) > 0) {
      const Levels opacity(upright(alpha, orientation));
      painted_ = opacity.values > opacity.highest / 2;
    }
    // A palette that does not set black against other colours is only for show: its indices are the labels.
    const bool has_black = levels_.lowest <= near_black && levels_.highest > 2 * levels_.lowest;
    if (!raster.indices.empty() && painted_.empty() && !has_black && levels_.lowest < full_)
      levels_ = Levels(upright(raster.indices, orientation));
    raster_ = raster;
    raster_.orientation = orientation;
  }

  [[nodiscard]] MaskRegion resolve(MaskRegion wanted) const {
    if (wanted == erased) return painted_.empty() ? black : transparent;
    if (wanted != automatic) return wanted;
    return painted_.empty() ? evident_tone() : evident_side();
  }

  [[nodiscard]] cv::Mat pixels_of(MaskRegion region) const {
    if (region == opaque || region == transparent) {
      if (painted_.empty()) refuse("has no transparency", "auto, white or black");
      return region == opaque ? painted_ : cv::Mat(~painted_);
    }
    if (region == black) return dark_part();
    if (region == white && levels_.lowest < levels_.highest) return levels_.bright_half();
    return levels_.values > (lossy_ ? levels_.highest / 2 : 0);  // Lossy coding leaves ripples around every edge.
  }

 private:
  /// For a mask with transparency. A photo or black surrounds a hole, and any other colour is strokes. Each kind has
  /// one reading or none, so that one tool's masks never change sides with the region's size.
  [[nodiscard]] MaskRegion evident_side() const {
    constexpr std::string_view choices = "opaque or transparent, whichever marks the edited region";
    if (cv::countNonZero(painted_) == 0) refuse("is transparent all over", choices);
    const double border = share_of_border(painted_);
    cv::Scalar paint;
    cv::Scalar spread;
    cv::meanStdDev(levels_.values, paint, spread, painted_);

    if (photo().resembles_reference(painted_) || (border > 0.75 && spread[0] > paint[0] / 4)) {
      if (border <= 0.5) refuse("is a part of the photo on a transparent ground", choices);
      return transparent;
    }
    if (paint[0] <= near_black / 255 * full_) {
      if (border <= 0.75) refuse("may be black strokes, or black with a hole", choices);
      return transparent;
    }
    const bool hides_its_colour = cv::mean(levels_.values, ~painted_)[0] > paint[0] / 2;  // as an eraser leaves it
    if (border > (hides_its_colour ? 0.25 : 0.5)) refuse("may be strokes, or a canvas with a hole", choices);
    return opaque;
  }

  /// For a mask without transparency.
  [[nodiscard]] MaskRegion evident_tone() const {
    cv::Scalar colour;
    cv::Scalar spread;
    cv::meanStdDev(raster_.pixels, colour, spread);
    if (levels_.lowest == levels_.highest && cv::norm(spread) < 1e-3) return nonzero;
    if (!levels_.has_only_two() && photo().resembles_reference(levels_.values > near_black / 255 * full_)) {
      require_a_clear_black_part();
      return black;
    }
    if (levels_.lowest <= levels_.highest / 2) {
      if (const cv::Mat light = levels_.bright_half();
          levels_.highest > 0.9 * full_ && cv::mean(light)[0] > 0.95 * 255 && share_of_border(light) == 1)
        refuse("is white but for a small dark part", "black or white, whichever marks the edited region");
      const MaskRegion over_ground = levels_.lowest == 0 ? nonzero : white;
      if (levels_.has_only_two()) return over_ground;
      if (!lossy_ && levels_.lowest == 0 && (levels_.highest <= near_black / 255 * full_ || is_label_map(levels_))) {
        if (has_label_near_black(levels_)) refuse("has areas of black, nearly black and white", "nonzero or white");
        return nonzero;
      }
      if (is_two_toned(levels_)) return lossy_ ? over_ground : white;
    }
    refuse("is neither light on black nor the photo with a part blacked out",
           "white, black or nonzero, whichever marks the edited region");
  }

  void require_a_clear_black_part() const {
    const auto [region, doubtful] = photo().blacked_out();
    if (cv::countNonZero(region) == 0) refuse("is the photo, with nothing blacked out", "nonzero to take all of it");
    if (share_of_border(region) > 0.5)
      refuse("is a part of the photo on black", "black or nonzero, whichever marks the edited region");
    if (10 * doubtful > cv::countNonZero(region))
      refuse("is blacked out beside parts of the photo that are black too", "black to part them midway");
  }

  [[nodiscard]] cv::Mat dark_part() const {
    if (levels_.highest == 0) return cv::Mat1b(levels_.values.size(), 255);
    const PhotoCopy copy = photo();
    cv::Mat grey;
    cv::cvtColor(copy.image.rgb(), grey, cv::COLOR_RGB2GRAY);
    const Levels tones(grey);
    const bool is_drawing =
        tones.has_only_two() || (!copy.resembles_reference(grey > near_black) && is_two_toned(tones));
    return is_drawing && tones.lowest < tones.highest ? cv::Mat(~tones.bright_half()) : copy.blacked_out().region;
  }

  /// With the colours under any transparency.
  [[nodiscard]] PhotoCopy photo() const { return {render(raster_, {Rendering::upright}).image, ref_}; }

  Raster raster_;
  const Image& ref_;
  bool lossy_;
  double full_;
  Levels levels_;
  cv::Mat painted_;  ///< the more opaque pixels; empty unless some are over half transparent
};

}  // namespace

DecodedMask read_mask(const Raster& raster, const Image& ref, const Decoding& decoding) {
  const MaskImage image(raster, ref, decoding);
  const MaskRegion region = image.resolve(decoding.mask_region);
  const Mask mask(image.pixels_of(region));
  if (const cv::Size size = mask.size();
      size.width != size.height && size == cv::Size(ref.size().height, ref.size().width)) {
    throw Error(
        "the mask is {}x{} and the reference {}x{}; turn the mask, or set dataset.decoding to stored if it was drawn "
        "without the reference's EXIF orientation",
        size.width, size.height, size.height, size.width);
  }
  return {mask.resized(ref.size()), region};
}

DecodedMask decode_mask(const ImageFile& file, const Image& ref, const Decoding& decoding) {
  const Raster raster = read_raster(file, true);
  try {
    return read_mask(raster, ref, decoding);
  } catch (const Error& fault) {
    throw Error("{}: {}", file.name, fault.what());
  }
}

}  // namespace editgauge
