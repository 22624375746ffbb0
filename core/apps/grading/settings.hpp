#pragma once

#include <cstddef>
#include <cstdint>
#include <editgauge/options.hpp>
#include <optional>
#include <string>
#include <vector>

#include "image/decoding.hpp"

namespace editgauge::grading {

struct Settings {
  std::vector<std::string> protocols;
  std::size_t limit = SIZE_MAX;  ///< of images from each data set
  std::int64_t min_area = 1;
  std::size_t per_image = SIZE_MAX;
  std::uint64_t seed = 0;
  bool random_click = false;
  int grid = 32;
  bool save_masks = false;
  Decoding decoding;
  std::optional<Options> detector;  ///< for the protocol text
};

}  // namespace editgauge::grading
