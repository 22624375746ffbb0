#pragma once

#include <editgauge/json.hpp>
#include <editgauge/mask.hpp>
#include <optional>
#include <string>

namespace editgauge::sam {

/// What two masks of one object come to.
struct Reading {
  std::optional<double> value{};
  std::string skipped{};  ///< why there is no value
  Json facts{};
};

using Measure = Reading (*)(const Mask& ref, const Mask& edited);

// Two empty masks agree, so they get the value of two equal ones.

Reading overlap(const Mask& ref, const Mask& edited);
Reading dice(const Mask& ref, const Mask& edited);

/// The IoU of the masks' inner bands, which are 2% of the image's diagonal wide (Cheng et al. 2021).
Reading boundary_iou(const Mask& ref, const Mask& edited);

Reading area_ratio(const Mask& ref, const Mask& edited);

/// As a share of the image's diagonal.
Reading centroid_shift(const Mask& ref, const Mask& edited);

/// The IoU once the edit's mask is moved and scaled to the reference's centroid and area. Pixels count as squares, so
/// nothing is resampled.
Reading shape_iou(const Mask& ref, const Mask& edited);

}  // namespace editgauge::sam
