#pragma once

#include <array>
#include <cstdint>
#include <editgauge/image.hpp>
#include <span>

#include "aten/placement.hpp"

namespace editgauge::aten {

struct ColourScale {
  std::array<float, 3> mean;
  std::array<float, 3> deviation;
};

constexpr ColourScale imagenet_colours{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};

/// How an image of another size fills the square.
enum class Fit : std::uint8_t {
  stretch,  ///< by antialiased bilinear interpolation
  pad,      ///< it must be no larger, and gets zeros below and to its right
};

/// Makes a network's input of images. They go to the device as bytes, and are resized there.
class SquarePixels {
 public:
  SquarePixels(Placement placement, std::int64_t side, const ColourScale& colours, Fit fit = Fit::stretch);

  /// Normalised: [images, side, side, 3].
  at::Tensor operator()(std::span<const Image> images) const;

 private:
  Placement placement_;
  std::int64_t side_;
  Fit fit_;
  at::Tensor factors_;  ///< [side, 3], so that a whole row is one run for the vector unit
  at::Tensor offsets_;
};

}  // namespace editgauge::aten
