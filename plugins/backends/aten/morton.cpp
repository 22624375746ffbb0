#include "aten/morton.hpp"

#include <vector>

namespace editgauge::aten {

std::int64_t morton_index(std::int64_t x, std::int64_t y) {
  std::int64_t index = 0;
  for (int bit = 0; (x | y) >> bit != 0; ++bit) index |= (((x >> bit) & 1) | ((y >> bit) & 1) << 1) << 2 * bit;
  return index;
}

MortonOrder::MortonOrder(std::int64_t side, at::Device device) {
  std::vector<std::int64_t> places;
  for (std::int64_t y = 0; y < side; ++y) {
    for (std::int64_t x = 0; x < side; ++x) places.push_back(morton_index(x, y));
  }
  to_rows = at::tensor(places).to(device);
  from_rows = to_rows.argsort();
}

}  // namespace editgauge::aten
