#include "aten/cpu/tile.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

/// So much of the tokens and of a panel stays in the second-level cache together.
constexpr Index most_steps = 576;
constexpr Index floats_in_a_cache_line = 16;
constexpr bool is_encoded = product_factors != Factors::fp32;

Index steps_of(const Product& product) { return product.depth - (is_encoded ? trailer_length : 0); }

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
  const float* tokens = product.tokens + place.row * product.depth;
  float* result = product.result + corner;
  // What is added only once goes with the first step.
  const auto once = [&](const float* first, Index i) {
    return place.step == 0 ? load(first + i * lanes, columns - i * lanes) : Vector{};
  };

  Sum<product_factors> sums[tile_rows][Vectors];
  unrolled<Vectors>([&](Index i) {
    const Vector bias = once(product.bias + place.column, i);
    unrolled<tile_rows>([&](Index row) {
      sums[row][i] = start_of<product_factors>(bias);
      __builtin_prefetch(result + row * stride + i * lanes, 1);
      if (earlier != nullptr) __builtin_prefetch(earlier + corner + row * stride + i * lanes);
    });
  });
  accumulate<product_factors>(sums, {tokens + place.step, rows, product.depth, 1}, panel, place.steps);

  const Index trailer = steps_of(product);
  const float* of_columns = panel + (trailer - place.step) * panel_width;
  unrolled<tile_rows>([&](Index row) {
    if (row >= rows) return;
    const float* of_row = tokens + row * product.depth + trailer;
    unrolled<Vectors>([&](Index i) {
      const Index at = row * stride + i * lanes;
      Vector sum = value_of(sums[row][i]);
      if constexpr (is_encoded) {
        const Vector scale = load(of_columns + scale_in_trailer * panel_width + i * lanes) * of_row[scale_in_trailer];
        sum = sum * scale + once(product.bias + place.column, i);
      }
      if constexpr (product_factors == Factors::int8)
        sum += of_row[offset_in_trailer] * once(of_columns + offset_in_trailer * panel_width, i);
      if (earlier != nullptr) sum += load(earlier + corner + at, columns - i * lanes);
      store(result + at, activate(sum, Function), columns - i * lanes);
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
  const Index all_steps = steps_of(product);
  const Index parts = (all_steps + most_steps - 1) / most_steps;
  const Index part = (all_steps + parts - 1) / parts;
  for (Index step = 0; step < all_steps; step += part) {
    auto* take_panel = multiply_panel<Activation::none>;
    if (step + part >= all_steps && product.activation == Activation::gelu)
      take_panel = multiply_panel<Activation::gelu>;
    if (step + part >= all_steps && product.activation == Activation::relu)
      take_panel = multiply_panel<Activation::relu>;
    for (Index column = 0; column < product.columns; column += panel_width) {
      const float* panel = product.panels + column * product.depth + step * panel_width;
      const bool is_last = column + panel_width >= product.columns;
      const Index steps = least(part, all_steps - step);
      take_panel(product, {0, column, step, steps}, panel,
                 is_last ? product.panels + (step + steps) * panel_width : panel + panel_width * product.depth);
    }
  }
}

const Kernels kernels{product_factors, panel_width, encode, multiply, attend, normalise};

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
