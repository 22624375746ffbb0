#include "aten/cpu/vector.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_INSTRUCTIONS {
namespace {

/// So much of the tokens and of a panel stays in the second-level cache together.
constexpr Index most_steps = 576;
constexpr Index floats_in_a_cache_line = 16;

/// Where a tile lies in the result, and which steps of its sums are to be done.
struct Place {
  Index row;
  Index column;
  Index step;
  Index steps;
};

/// With `Whole`, the tile lies wholly inside the result.
template <Index Vectors, Activation Function, bool Whole>
[[gnu::noinline, gnu::flatten]] void multiply_tile(const Product& product, const Place& place, const float* panel) {
  const Index rows = Whole ? tile_rows : least(tile_rows, product.rows - place.row);
  const Index columns = Whole ? Vectors * lanes : product.columns - place.column;
  const Index stride = product.result_stride;
  const Index corner = place.row * stride + place.column;
  const float* earlier = place.step == 0 ? product.residual : product.result;
  float* result = product.result + corner;

  Vector sums[tile_rows][Vectors];
  unrolled<Vectors>([&](Index i) {
    const Vector bias = place.step == 0 ? load(product.bias + place.column + i * lanes, columns - i * lanes) : Vector{};
    unrolled<tile_rows>([&](Index row) {
      sums[row][i] = bias;
      __builtin_prefetch(result + row * stride + i * lanes, 1);
      if (earlier != nullptr) __builtin_prefetch(earlier + corner + row * stride + i * lanes);
    });
  });
  accumulate(sums, {product.tokens + place.row * product.depth + place.step, rows, product.depth, 1}, panel,
             place.steps);

  unrolled<tile_rows>([&](Index row) {
    if (row >= rows) return;
    unrolled<Vectors>([&](Index i) {
      const Index at = row * stride + i * lanes;
      if (earlier != nullptr) sums[row][i] += load(earlier + corner + at, columns - i * lanes);
      store(result + at, activate(sums[row][i], Function), columns - i * lanes);
    });
  });
}

/// Takes all the rows past one panel, and meanwhile fetches the one that comes next.
template <Activation Function>
void multiply_panel(const Product& product, Place place, const float* panel, const float* next) {
  const Index tiles = (product.rows + tile_rows - 1) / tile_rows;
  const Index lines = place.steps * panel_width / floats_in_a_cache_line;
  const Index lines_a_tile = least((lines + tiles - 1) / tiles, place.steps / 4);
  for (place.row = 0; place.row < product.rows; place.row += tile_rows) {
    for (Index line = 0; line < lines_a_tile; ++line, next += floats_in_a_cache_line) __builtin_prefetch(next, 0, 2);
    with_vectors_for(product.columns - place.column, [&]<Index Vectors>() {
      const bool is_whole = place.row + tile_rows <= product.rows && place.column + Vectors * lanes <= product.columns;
      (is_whole ? multiply_tile<Vectors, Function, true> : multiply_tile<Vectors, Function, false>)(product, place,
                                                                                                    panel);
    });
  }
}

}  // namespace

void multiply(const Product& product) {
  const Index parts = (product.depth + most_steps - 1) / most_steps;
  const Index part = (product.depth + parts - 1) / parts;
  for (Index step = 0; step < product.depth; step += part) {
    auto* take_panel = multiply_panel<Activation::none>;
    if (step + part >= product.depth && product.activation == Activation::gelu)
      take_panel = multiply_panel<Activation::gelu>;
    if (step + part >= product.depth && product.activation == Activation::relu)
      take_panel = multiply_panel<Activation::relu>;
    for (Index column = 0; column < product.columns; column += panel_width) {
      const float* panel = product.panels + column * product.depth + step * panel_width;
      const bool is_last = column + panel_width >= product.columns;
      const Index steps = least(part, product.depth - step);
      take_panel(product, {0, column, step, steps}, panel,
                 is_last ? product.panels + (step + steps) * panel_width : panel + panel_width * product.depth);
    }
  }
}

const Kernels kernels{panel_width, multiply, attend, normalise};

}  // namespace editgauge::aten::cpu::EDITGAUGE_INSTRUCTIONS
