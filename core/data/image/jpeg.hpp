#pragma once

#include <string_view>

#include "image/raster.hpp"

namespace editgauge {

/// Only the pixels and their order. They are empty if the data is damaged or ends early.
///
/// This calls libjpeg-turbo itself, and gives the pixels that OpenCV would. Through OpenCV, a file that was cut short
/// and then closed properly comes out partly grey, with only a line on standard error to tell.
Raster decode_jpeg(std::string_view bytes);

}  // namespace editgauge
