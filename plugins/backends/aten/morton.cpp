#include "aten/morton.hpp"

#include <vector>

namespace editgauge::aten {

std::int64_t morton_index(std::int64_t x, std::int64_t y) {
  std::int64_t index = 0;
  for (int bit = 0; (x | y) >> bit != 0; ++bit) index |= (((x >> bit) & 1) | ((y >> bit) & 1) << 1) << 2 * bit;
  return index;
}

at::Tensor in_morton_order(const at::Tensor& grids) {
  std::vector sizes{grids.size(0)};
  std::vector strides{grids.stride(0)};
  for (std::int64_t half = grids.size(1) / 2; half > 0; half /= 2) {
    sizes.insert(sizes.end(), {2, 2});
    strides.insert(strides.end(), {half * grids.stride(1), half * grids.stride(2)});
  }
  sizes.insert(sizes.end(), grids.sizes().begin() + 3, grids.sizes().end());
  strides.insert(strides.end(), grids.strides().begin() + 3, grids.strides().end());
  return grids.as_strided(sizes, strides);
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
