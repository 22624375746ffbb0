#include "aten/cpu/tile.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

/// So much of the tokens and of a panel stays in the second-level cache together.
constexpr Index most_steps = 576;

Index steps_of(const Product& product) { return product.depth - trailer_length(product_factors); }

/// Where a tile lies in the result, and which steps of its sums are to be done.
struct Place {
  Index row;
  Index column;
  Index step;
  Index steps;
};

/// With `Whole`, the tile lies wholly inside the result.
template <Index Vectors, bool Whole>
[[gnu::noinline, gnu::flatten]] void fill_tile(const Product& product, const Place& place, const float* panel) {
  const Index rows = Whole ? tile_rows : least(tile_rows, product.rows - place.row);
  const Index columns = Whole ? Vectors * lanes : least(Vectors * lanes, product.columns - place.column);
  const Index stride = product.result_stride;
  const Index corner = place.row * stride + place.column;
  const float* earlier = place.step == 0 ? product.residual : product.result;
  const float* tokens = product.tokens + place.row * product.depth;
  float* result = product.result + corner;
  for (Index row = 0; row < rows; ++row) {
    unrolled<Vectors>([&](Index i) {
      __builtin_prefetch(result + row * stride + i * lanes, 1);
      if (earlier != nullptr) __builtin_prefetch(earlier + corner + row * stride + i * lanes);
    });
  }

  // What is added only once goes with the first step.
  const auto once = [&](const float* first, Index i) {
    return place.step == 0 ? load(first + i * lanes, columns - i * lanes) : Vector{};
  };
  const Index trailer = steps_of(product);
  const float* of_columns = panel + (trailer - place.step) * panel_width;
  const auto finish = [&](Index row, Index i, Vector sum) {
    const float* of_row = tokens + row * product.depth + trailer;
    const Index at = row * stride + i * lanes;
    if constexpr (is_scaled(product_factors))
      sum *= load(of_columns + scale_in_trailer * panel_width + i * lanes) * of_row[scale_in_trailer];
    sum += once(product.bias + place.column, i);
    if constexpr (product_factors == Factors::int8)
      sum += of_row[offset_in_trailer] * once(of_columns + offset_in_trailer * panel_width, i);
    if (earlier != nullptr) sum += load(earlier + corner + at, columns - i * lanes);
    store(result + at, sum, columns - i * lanes);
  };
  multiply_tile<product_factors, Vectors>({tokens + place.step, rows, product.depth}, panel, place.steps, finish);
  if (product.activation != Activation::none && place.step + place.steps == trailer)
    activate(product.activation, result, rows, stride, columns);
}

/// Takes all the rows past one panel, and meanwhile fetches the one that comes next.
void multiply_panel(const Product& product, Place place, const float* panel, const float* next) {
  const Index tiles = (product.rows + tile_rows - 1) / tile_rows;
  const Index lines = place.steps * panel_width / floats_in_a_cache_line;
  const Index lines_a_tile = least((lines + tiles - 1) / tiles, place.steps / 4);
  for (place.row = 0; place.row < product.rows; place.row += tile_rows) {
    for (Index line = 0; line < lines_a_tile; ++line, next += floats_in_a_cache_line) __builtin_prefetch(next, 0, 2);
    with_vectors_for(product.columns - place.column, [&]<Index Vectors>() {
      const bool is_whole = place.row + tile_rows <= product.rows && place.column + Vectors * lanes <= product.columns;
      (is_whole ? fill_tile<Vectors, true> : fill_tile<Vectors, false>)(product, place, panel);
    });
  }
}

}  // namespace

void multiply(const Product& product) {
  [[maybe_unused]] const TileRegisters registers;
  const Index all_steps = steps_of(product);
  const Index parts = (all_steps + most_steps - 1) / most_steps;
  const Index part = (all_steps + parts - 1) / parts;
  for (Index step = 0; step < all_steps; step += part) {
    for (Index column = 0; column < product.columns; column += panel_width) {
      const float* panel = product.panels + column * product.depth + step * panel_width;
      const bool is_last = column + panel_width >= product.columns;
      const Index steps = least(part, all_steps - step);
      multiply_panel(product, {0, column, step, steps}, panel,
                     is_last ? product.panels + (step + steps) * panel_width : panel + panel_width * product.depth);
    }
  }
}

const Kernels kernels{product_factors, panel_width, encode, multiply, block_length, gather, attend, normalise};

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
