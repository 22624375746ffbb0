#pragma once

#include <string_view>

#include "image/raster.hpp"

namespace editgauge {

// AVIF and HEIC, through libheif. Their own rotation and cropping are always applied. Both of these throw, without
// naming the file, if it is damaged or editgauge was built without that library.

cv::Size heif_size(std::string_view bytes);
Raster decode_heif(std::string_view bytes);

}  // namespace editgauge
