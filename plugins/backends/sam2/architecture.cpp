#include "sam2/architecture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace editgauge::sam2 {

const std::vector<PublishedSize>& published_sizes() {
  // clang-format off
  static const std::vector<PublishedSize> sizes{
      //                  width heads blocks         global blocks windows
      {"tiny",      "t",  {96,  1,    {1, 2, 7, 2},  {5, 7, 9},    {8, 4, 14, 7}}},
      {"small",     "s",  {96,  1,    {1, 2, 11, 2}, {7, 10, 13},  {8, 4, 14, 7}}},
      {"base-plus", "b+", {112, 2,    {2, 3, 16, 3}, {12, 16, 20}, {8, 4, 14, 7}}},
      {"large",     "l",  {144, 2,    {2, 6, 36, 4}, {23, 33, 43}, {8, 4, 16, 8}}},
  };
  // clang-format on
  return sizes;
}

std::string Architecture::name() const {
  for (const PublishedSize& size : published_sizes()) {
    if (size.architecture == *this) return fmt::format("sam2-hiera-{}", size.name);
  }
  return fmt::format("sam2-hiera-width{}-heads{}-blocks{}-global{}-windows{}-input{}", width, heads,
                     fmt::join(blocks, "."), fmt::join(global_blocks, "."), fmt::join(windows, "."), image_size);
}

std::string Architecture::defect() const {
  if (image_size < 64 || image_size > 4096 || !std::has_single_bit(static_cast<std::uint64_t>(image_size))) {
    return "the image size must be a power of two from 64 to 4096";
  }
  if (heads < 1 || width % heads != 0) return "the heads must divide the width";
  if (std::ranges::min(blocks) < 1) return "every stage needs a block";
  if (std::ranges::min(windows) < 1 || std::ranges::max(windows) > 256) return "windows must be from 1 to 256";
  if (image_size / patch_stride % windows[0] != 0) return "the first window must divide a quarter of the image size";
  // The next stage's first block pools inside them.
  if (windows[0] % 2 != 0 || windows[1] % 2 != 0 || windows[2] % 2 != 0) return "the first three windows must be even";
  return "";
}

}  // namespace editgauge::sam2
