#include "aten/cpu/vector.hpp"

// Each lane is one query. The softmax then needs no sum across lanes, the keys and values need no transposing, and a
// head of any width fills the vectors. The keys come in blocks, and what has been summed is rescaled when a higher
// score appears (Milakov and Gimelshein 2018), so that the scores never leave the first-level cache.

namespace editgauge::aten::cpu::EDITGAUGE_INSTRUCTIONS {
namespace {

constexpr Index most_keys = 64;
constexpr Index widest_head = Kernels::widest_head;

float* row_of(const Rows& rows, Index index) {
  const Index number = rows.numbers != nullptr ? rows.numbers[index] : index;
  return number == rows.spare_number ? rows.spare : rows.first + number * rows.stride;
}

/// One panel's worth of queries, on their way through the keys.
struct QueryPanel {
  Vector queries[widest_head][tile_vectors];  ///< scaled, so that a key's weight is 2^score
  Vector bias[widest_head][tile_vectors];     ///< likewise
  Vector sums[widest_head][tile_vectors];     ///< of the weighted values
  Vector highest[tile_vectors];               ///< of the scores so far; the weights are relative to it
  Vector total[tile_vectors];                 ///< of the weights
};

struct KeyBlock {
  alignas(Vector) float keys[most_keys][widest_head + lanes];  // An odd stride spreads the rows over the cache.
  alignas(Vector) float values[most_keys][widest_head + lanes];
  Index first;
  Index count;
};

constexpr Index block_stride = widest_head + lanes;

/// From rows of `width`, the `first` and those after it, to a vector for each channel.
void into_lanes(Vector (*channels)[tile_vectors], Index vector, const Rows& from, Index first, Index width,
                float scale) {
  const float* rows[lanes];
  for (Index lane = 0; lane < lanes; ++lane) rows[lane] = row_of(from, least(first + lane, from.count - 1));
  for (Index channel = 0; channel < width; channel += lanes) {
    Vector square[lanes];
    for (Index lane = 0; lane < lanes; ++lane) square[lane] = load(rows[lane] + channel, width - channel);
    transpose(square);
    for (Index lane = 0; lane < lanes; ++lane) channels[channel + lane][vector] = square[lane] * scale;
  }
}

void begin(QueryPanel& panel, const Attention& attention, Index first) {
  const float scale = log2_of_e / __builtin_sqrtf(static_cast<float>(attention.width));
  for (Index i = 0; i < tile_vectors && first < attention.queries.count; ++i, first += lanes) {
    into_lanes(panel.queries, i, attention.queries, first, attention.width, scale);
    if (attention.grid_side > 0) into_lanes(panel.bias, i, attention.bias, first, 2 * attention.grid_side, log2_of_e);
    for (Index channel = 0; channel < (attention.width + lanes - 1) / lanes * lanes; ++channel)
      panel.sums[channel][i] = Vector{};
    panel.highest[i] = all(-__builtin_inff());
    panel.total[i] = Vector{};
  }
}

void finish(const QueryPanel& panel, const Attention& attention, Index first) {
  for (Index i = 0; i < tile_vectors && first < attention.queries.count; ++i, first += lanes) {
    const Vector share = 1 / panel.total[i];
    for (Index channel = 0; channel < attention.width; channel += lanes) {
      Vector square[lanes];
      for (Index lane = 0; lane < lanes; ++lane) square[lane] = panel.sums[channel + lane][i] * share;
      transpose(square);
      for (Index lane = 0; lane < least(lanes, attention.queries.count - first); ++lane)
        store(row_of(attention.result, first + lane) + channel, square[lane], attention.width - channel);
    }
  }
}

void gather(KeyBlock& block, const Attention& attention, Index first) {
  block.first = first;
  block.count = least(most_keys, attention.keys.count - first);
  for (Index key = 0; key < block.count; ++key) {
    const float* key_row = row_of(attention.keys, first + key);
    const float* value_row = row_of(attention.values, first + key);
    const Index later = least(first + key + most_keys, attention.keys.count - 1);
    const float* later_key = row_of(attention.keys, later);
    const float* later_value = row_of(attention.values, later);
    for (Index channel = 0; channel < attention.width; channel += lanes) {
      store(block.keys[key] + channel, load(key_row + channel, attention.width - channel));
      store(block.values[key] + channel, load(value_row + channel, attention.width - channel));
      __builtin_prefetch(later_key + channel, 0, 2);
      __builtin_prefetch(later_value + channel, 0, 2);
    }
  }
}

template <Index Vectors, class Work>
void for_each_in_tile(const Work& work) {
  unrolled<tile_rows>([&](Index row) { unrolled<Vectors>([&](Index i) { work(row, i); }); });
}

const float* floats(const Vector (*rows)[tile_vectors]) { return reinterpret_cast<const float*>(rows); }

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void score(Vector (*scores)[tile_vectors], const QueryPanel& panel,
                                           const KeyBlock& block, Index width) {
  for (Index key = 0; key < block.count; key += tile_rows) {
    Vector sums[tile_rows][Vectors];
    for_each_in_tile<Vectors>([&](Index row, Index i) { sums[row][i] = Vector{}; });
    accumulate(sums, {block.keys[key], block.count - key, block_stride, 1}, floats(panel.queries), width);
    for_each_in_tile<Vectors>([&](Index row, Index i) { scores[key + row][i] = sums[row][i]; });
  }
}

template <Index Vectors>
void add_bias(Vector (*scores)[tile_vectors], const QueryPanel& panel, const KeyBlock& block, Index side) {
  for (Index key = 0, row = block.first / side, column = block.first % side; key < block.count; ++key) {
    unrolled<Vectors>([&](Index i) { scores[key][i] += panel.bias[row][i] + panel.bias[side + column][i]; });
    if (++column == side) column = 0, ++row;
  }
}

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void weigh(QueryPanel& panel, const Vector (*weights)[tile_vectors],
                                           const Vector* rescale, const KeyBlock& block, Index width) {
  for (Index channel = 0; channel < width; channel += tile_rows) {
    Vector sums[tile_rows][Vectors];
    for_each_in_tile<Vectors>([&](Index row, Index i) { sums[row][i] = panel.sums[channel + row][i] * rescale[i]; });
    accumulate(sums, {block.values[0] + channel, tile_rows, 1, block_stride}, floats(weights), block.count);
    for_each_in_tile<Vectors>([&](Index row, Index i) { panel.sums[channel + row][i] = sums[row][i]; });
  }
}

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void absorb(QueryPanel& panel, const KeyBlock& block, const Attention& attention) {
  Vector weights[most_keys][tile_vectors];
  score<Vectors>(weights, panel, block, attention.width);
  if (attention.grid_side > 0) add_bias<Vectors>(weights, panel, block, attention.grid_side);

  Vector rescale[Vectors];
  Vector highest[Vectors];
  Vector total[Vectors];
  unrolled<Vectors>([&](Index i) { highest[i] = panel.highest[i], total[i] = Vector{}; });
  for (Index key = 0; key < block.count; ++key)
    unrolled<Vectors>([&](Index i) { highest[i] = at_least(highest[i], weights[key][i]); });
  for (Index key = 0; key < block.count; ++key)
    unrolled<Vectors>([&](Index i) { total[i] += weights[key][i] = exp2(weights[key][i] - highest[i]); });
  unrolled<Vectors>([&](Index i) {
    rescale[i] = exp2(panel.highest[i] - highest[i]);
    panel.highest[i] = highest[i];
    panel.total[i] = panel.total[i] * rescale[i] + total[i];
  });
  weigh<Vectors>(panel, weights, rescale, block, attention.width);
}

}  // namespace

void attend(const Attention& attention) {
  QueryPanel panels[Kernels::most_queries / panel_width];
  KeyBlock block;
  const auto for_each_panel = [&](auto work) {
    for (Index first = 0; first < attention.queries.count; first += panel_width)
      work(panels[first / panel_width], first);
  };

  for_each_panel([&](QueryPanel& panel, Index first) { begin(panel, attention, first); });
  for (Index key = 0; key < attention.keys.count; key += most_keys) {
    gather(block, attention, key);
    for_each_panel([&](QueryPanel& panel, Index first) {
      with_vectors_for(attention.queries.count - first,
                       [&]<Index Vectors>() { absorb<Vectors>(panel, block, attention); });
    });
  }
  for_each_panel([&](const QueryPanel& panel, Index first) { finish(panel, attention, first); });
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_INSTRUCTIONS
