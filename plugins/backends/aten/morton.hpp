#pragma once

#include <cstdint>

#include "aten/aten.hpp"

namespace editgauge::aten {

// Morton order lists a square grid, whose side is a power of two, quadrant by quadrant at every scale:
//
//    0  1  4  5     Every aligned window whose side is a power of two is a run of rows, and so needs no copy.
//    2  3  6  7     Four rows in a row are a 2x2 block, in row-major order, so pooling and 2x2 convolutions are
//    8  9 12 13     reshapes, and what they give is the next grid in Morton order again.
//   10 11 14 15

std::int64_t morton_index(std::int64_t x, std::int64_t y);

/// Indices for `index_select`, each of side * side.
struct MortonOrder {
  MortonOrder(std::int64_t side, at::Device device);

  at::Tensor from_rows;  ///< takes row-major tokens to Morton order
  at::Tensor to_rows;    ///< and back
};

/// A view of [items, side, side, ...] that lists each item's grid in Morton order, with an axis for each bit of y and
/// x.
at::Tensor in_morton_order(const at::Tensor& grids);

/// [tokens, channels] -> [tokens / 4, channels]
inline at::Tensor max_pool(const at::Tensor& tokens) { return tokens.unflatten(0, {-1, 4}).amax(1); }

}  // namespace editgauge::aten
