#pragma once

#include <array>
#include <editgauge/image.hpp>
#include <span>

#include "aten/placement.hpp"

namespace editgauge::aten {

struct ColourScale {
  std::array<float, 3> mean;
  std::array<float, 3> deviation;
};

constexpr ColourScale imagenet_colours{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};

/// Makes a network's input of images. They go to the device as bytes, and are resized there.
class SquarePixels {
 public:
  SquarePixels(Placement placement, std::int64_t side, const ColourScale& colours);

  /// Stretched by antialiased bilinear interpolation, and normalised: [images, side, side, 3].
  at::Tensor operator()(std::span<const Image> images) const;

 private:
  Placement placement_;
  std::int64_t side_;
  at::Tensor factors_;  ///< [side, 3], so that a whole row is one run for the vector unit
  at::Tensor offsets_;
};

}  // namespace editgauge::aten
