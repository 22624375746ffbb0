#pragma once

#include <editgauge/geometry.hpp>
#include <editgauge/mask.hpp>
#include <span>
#include <vector>

namespace editgauge::grading {

using Polygon = std::vector<Point>;

/// The pixels inside any of them, by COCO's rule and to the pixel. OpenCV's own fill is half a pixel larger all round.
Mask fill(std::span<const Polygon> polygons, cv::Size size);

}  // namespace editgauge::grading
