#pragma once

#include "common/edit_view.hpp"

namespace editgauge::keeps {

/// For each pixel: 0 if it is as it was but for re-encoding, and 1 if its colour or its detail is clearly another.
cv::Mat1f damage_of(const EditView& view);

/// How well the edges' places and directions correlate within a region, whatever their colours. From 0 to 1.
double kept_structure(const EditView& view, const cv::Mat1b& region);

}  // namespace editgauge::keeps
