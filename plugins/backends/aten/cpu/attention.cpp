#include "aten/cpu/key_block.hpp"

// Each lane is one query. The softmax then needs no sum across lanes, and a head of any width fills the vectors.
// The keys come in blocks, and what has been summed is rescaled when a higher
// score appears (Milakov and Gimelshein 2018), so that the scores never leave the first-level cache.

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

constexpr Index widest_head = Kernels::widest_head;
constexpr bool is_encoded = attention_factors != Factors::fp32;

/// What the highest of a block's weights is encoded as. In int16, a product with a channel of its values fits int32.
constexpr float highest_weight = is_scaled(attention_factors) ? 8192 : 1;

/// One panel's worth of queries, on their way through the keys.
struct QueryPanel {
  Vector queries[widest_head][tile_vectors];  ///< as words
  Vector scale[tile_vectors];                 ///< of their scores, so that a key's weight is 2^score
  Vector bias[widest_head][tile_vectors];     ///< scaled likewise
  Vector sums[widest_head][tile_vectors];     ///< of the weighted values
  Vector highest[tile_vectors];               ///< of the scores so far; the weights are relative to it
  Vector total[tile_vectors];                 ///< of the weights
};

struct KeyBlock {
  const float* words;
  BlockLayout layout;
  Index first;
  Index count;
};

/// From rows of `width`, the `first` and those after it, to a vector for each channel.
void into_lanes(Vector (*channels)[tile_vectors], Index vector, const Rows& from, Index first, Index width) {
  const float* rows[lanes];
  for (Index lane = 0; lane < lanes; ++lane) rows[lane] = row_of(from, least(first + lane, from.count - 1));
  for (Index channel = 0; channel < width; channel += lanes) {
    Vector square[lanes];
    for (Index lane = 0; lane < lanes; ++lane) square[lane] = load(rows[lane] + channel, width - channel);
    transpose(square);
    for (Index lane = 0; lane < lanes; ++lane) channels[channel + lane][vector] = square[lane];
  }
}

void take_queries(QueryPanel& panel, Index vector, const Attention& attention, Index first) {
  if constexpr (is_encoded) {
    const Index count = least(lanes, attention.queries.count - first);
    float rows[lanes][widest_head];
    for (Index i = 0; i < count; ++i)
      encode(attention_factors, Side::tokens, row_of(attention.queries, first + i), attention.width, rows[i]);
    into_lanes(panel.queries, vector, {rows[0], widest_head, count}, 0, BlockLayout(attention.width).key_stride);
  } else {
    into_lanes(panel.queries, vector, attention.queries, first, attention.width);
  }
  panel.scale[vector] = all(log2_of_e / __builtin_sqrtf(static_cast<float>(attention.width)));
  if constexpr (is_scaled(attention_factors))
    panel.scale[vector] *= panel.queries[BlockLayout(attention.width).key_words + scale_in_trailer][vector];
}

void begin(QueryPanel& panel, const Attention& attention, Index first) {
  for (Index i = 0; i < tile_vectors && first < attention.queries.count; ++i, first += lanes) {
    take_queries(panel, i, attention, first);
    if (attention.grid_side > 0) into_lanes(panel.bias, i, attention.bias, first, 2 * attention.grid_side);
    for (Index channel = 0; channel < 2 * attention.grid_side; ++channel) panel.bias[channel][i] *= log2_of_e;
    for (Index channel = 0; channel < rounded_up(attention.width, lanes); ++channel) panel.sums[channel][i] = Vector{};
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

const float* floats(const Vector (*rows)[tile_vectors]) { return reinterpret_cast<const float*>(rows); }

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void score(Vector (*scores)[tile_vectors], const QueryPanel& panel,
                                           const KeyBlock& block) {
  const BlockLayout layout = block.layout;
  for (Index key = 0; key < block.count; key += tile_rows) {
    const Left keys{block.words + key * layout.key_stride, least(tile_rows, block.count - key), layout.key_stride};
    const auto finish = [&](Index row, Index i, Vector sum) {
      if constexpr (is_scaled(attention_factors))
        sum *= keys.first[row * keys.stride + layout.key_words + scale_in_trailer];
      scores[key + row][i] = sum * panel.scale[i];
    };
    multiply_tile<attention_factors, Vectors>(keys, floats(panel.queries), layout.key_words, finish);
  }
}

template <Index Vectors>
void add_bias(Vector (*scores)[tile_vectors], const QueryPanel& panel, const KeyBlock& block, Index side) {
  for (Index key = 0, row = block.first / side, column = block.first % side; key < block.count; ++key) {
    unrolled<Vectors>([&](Index i) { scores[key][i] += panel.bias[row][i] + panel.bias[side + column][i]; });
    if (++column == side) column = 0, ++row;
  }
}

/// What a query's sums so far, and the block's weights, must be multiplied by to be relative to its highest score.
struct Rescaling {
  Vector earlier;
  Vector block;
};

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void weigh(QueryPanel& panel, const Vector (*weights)[tile_vectors],
                                           const Rescaling* rescale, const KeyBlock& block, Index width) {
  const float* values = block.words + block.layout.values;
  const float* scales = block.words + block.layout.value_scales;
  const Index steps = (block.count + keys_a_word - 1) / keys_a_word;
  for (Index channel = 0; channel < width; channel += tile_rows) {
    const Left channels{values + channel * value_stride, least(tile_rows, width - channel), value_stride};
    multiply_tile<attention_factors, Vectors>(channels, floats(weights), steps, [&](Index row, Index i, Vector sum) {
      if constexpr (is_scaled(attention_factors)) sum *= rescale[i].block * scales[channel + row];
      panel.sums[channel + row][i] = panel.sums[channel + row][i] * rescale[i].earlier + sum;
    });
  }
}

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void absorb(QueryPanel& panel, const KeyBlock& block, const Attention& attention) {
  Vector weights[most_keys][tile_vectors];
  score<Vectors>(weights, panel, block);
  if (attention.grid_side > 0) add_bias<Vectors>(weights, panel, block, attention.grid_side);

  // Weights in int16 are relative to their own block's highest. Otherwise many small ones could round to nothing.
  Vector base[Vectors];
  Vector total[Vectors];
  unrolled<Vectors>([&](Index i) {
    base[i] = is_scaled(attention_factors) ? weights[0][i] : panel.highest[i];
    total[i] = Vector{};
  });
  for (Index key = 0; key < block.count; ++key)
    unrolled<Vectors>([&](Index i) { base[i] = at_least(base[i], weights[key][i]); });
  // The scores become words of weights, in the first rows.
  for (Index key = 0; key < block.count; key += keys_a_word) {
    unrolled<Vectors>([&](Index i) {
      const Vector one = exp2<is_encoded>(weights[key][i] - base[i]);
      if constexpr (is_encoded) {
        const Vector other = key + 1 < block.count ? exp2<is_encoded>(weights[key + 1][i] - base[i]) : Vector{};
        total[i] += one + other;
        weights[key / 2][i] = pair_of<attention_factors>(one * highest_weight, other * highest_weight);
      } else {
        total[i] += weights[key][i] = one;
      }
    });
  }

  Rescaling rescale[Vectors];
  unrolled<Vectors>([&](Index i) {
    const Vector highest = at_least(base[i], panel.highest[i]);
    const Vector share = exp2(base[i] - highest);
    rescale[i] = {.earlier = exp2(panel.highest[i] - highest), .block = share / highest_weight};
    panel.highest[i] = highest;
    panel.total[i] = panel.total[i] * rescale[i].earlier + total[i] * share;
  });
  weigh<Vectors>(panel, weights, rescale, block, attention.width);
}

}  // namespace

void attend(const Attention& attention) {
  [[maybe_unused]] const TileRegisters registers;
  QueryPanel panels[Kernels::most_queries / panel_width];
  const auto for_each_panel = [&](auto work) {
    for (Index first = 0; first < attention.queries.count; first += panel_width)
      work(panels[first / panel_width], first);
  };
  const BlockLayout layout(attention.width);
  alignas(Vector) float own_block[BlockLayout(widest_head).length];

  for_each_panel([&](QueryPanel& panel, Index first) { begin(panel, attention, first); });
  for (Index key = 0; key < attention.keys.count; key += most_keys) {
    if (attention.blocks == nullptr) gather(attention, key, own_block);
    const KeyBlock block{attention.blocks == nullptr ? own_block : attention.blocks + key / most_keys * layout.length,
                         layout, key, least(most_keys, attention.keys.count - key)};
    for_each_panel([&](QueryPanel& panel, Index first) {
      with_vectors_for(attention.queries.count - first,
                       [&]<Index Vectors>() { absorb<Vectors>(panel, block, attention); });
    });
  }
  for_each_panel([&](const QueryPanel& panel, Index first) { finish(panel, attention, first); });
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
