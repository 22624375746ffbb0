#pragma once

#include <vector>

namespace editgauge {

/// The address of a function in each library that decides an image's pixels.
std::vector<const void*> image_libraries();

}  // namespace editgauge
