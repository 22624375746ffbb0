#pragma once

#include <editgauge/image.hpp>
#include <optional>

#include "objects/observations.hpp"
#include "search/plan.hpp"
#include "search/selection.hpp"

// All in OpenCV's order of colours.
namespace editgauge::objects {

cv::Mat3b draw_bare(const Image& image);

/// A panel for each pass, with its tiles and the first tile's grid. Without an image, on grey.
cv::Mat3b draw_plan(const Plan& plan, const std::optional<Image>& image);

/// Every proposal's outline and id.
cv::Mat3b draw_overlay(const Image& image, const Selection& selection);

/// A crop enlarged, its pixels beside its outlines, between rulers that count the image's pixels.
cv::Mat3b draw_sheet(const Image& image, const Selection& selection, const Sheet& sheet);

}  // namespace editgauge::objects
