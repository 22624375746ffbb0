#include "aten/cpu/tile.hpp"

// Each lane is one query. The softmax then needs no sum across lanes, the keys and values need no transposing, and a
// head of any width fills the vectors. The keys come in blocks, and what has been summed is rescaled when a higher
// score appears (Milakov and Gimelshein 2018), so that the scores never leave the first-level cache.

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

constexpr Index most_keys = 64;
constexpr Index widest_head = Kernels::widest_head;
constexpr bool is_encoded = attention_factors != Factors::fp32;

/// What the highest of a block's weights is encoded as. A product with a channel of its values then fits int32.
constexpr float highest_weight = 8192;

float* row_of(const Rows& rows, Index index) {
  const Index number = rows.numbers != nullptr ? rows.numbers[index] : index;
  return number == rows.spare_number ? rows.spare : rows.first + number * rows.stride;
}

/// One panel's worth of queries, on their way through the keys.
struct QueryPanel {
  Vector queries[widest_head][tile_vectors];  ///< as words, scaled so that a key's weight is 2^score
  Vector bias[widest_head][tile_vectors];     ///< likewise
  Vector sums[widest_head][tile_vectors];     ///< of the weighted values
  Vector highest[tile_vectors];               ///< of the scores so far; the weights are relative to it
  Vector total[tile_vectors];                 ///< of the weights
};

/// Encoded, each key is a row of words with its trailer, and a word of the values holds one channel of two keys.
struct KeyBlock {
  alignas(Vector) float keys[most_keys][widest_head + lanes];  // An odd stride spreads the rows over the cache.
  alignas(Vector) float values[most_keys][widest_head + lanes];
  alignas(Vector) float value_scales[widest_head];
  Index first;
  Index count;
  Index key_words;
};

constexpr Index block_stride = widest_head + lanes;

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

void multiply_by(float scale, Vector (*channels)[tile_vectors], Index vector, Index width) {
  for (Index channel = 0; channel < width; ++channel) channels[channel][vector] *= scale;
}

void take_queries(QueryPanel& panel, Index vector, const Attention& attention, Index first) {
  const float scale = log2_of_e / __builtin_sqrtf(static_cast<float>(attention.width));
  if constexpr (is_encoded) {
    const Index words = words_for(attention_factors, attention.width);
    const Index count = least(lanes, attention.queries.count - first);
    float rows[lanes][widest_head]{};
    for (Index i = 0; i < count; ++i)
      encode(attention_factors, Side::tokens, row_of(attention.queries, first + i), attention.width, rows[i]);
    into_lanes(panel.queries, vector, {rows[0], widest_head, count}, 0, words + lanes);
    panel.queries[words + scale_in_trailer][vector] *= scale;
  } else {
    into_lanes(panel.queries, vector, attention.queries, first, attention.width);
    multiply_by(scale, panel.queries, vector, attention.width);
  }
}

void begin(QueryPanel& panel, const Attention& attention, Index first) {
  for (Index i = 0; i < tile_vectors && first < attention.queries.count; ++i, first += lanes) {
    take_queries(panel, i, attention, first);
    if (attention.grid_side > 0) into_lanes(panel.bias, i, attention.bias, first, 2 * attention.grid_side);
    multiply_by(log2_of_e, panel.bias, i, 2 * attention.grid_side);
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

/// Turns the first half of `rows` into words, each from two rows. The last of an odd number goes with zeros.
template <class Row>
[[gnu::always_inline]] inline void pair_up(const Row& row, Index count, Vector factor) {
  for (Index i = 0; i < count; i += 2)
    row(i / 2) = pair_of<attention_factors>(row(i) * factor, i + 1 < count ? row(i + 1) * factor : Vector{});
}

/// Each channel gets its own scale, since the product runs over the keys.
[[maybe_unused]] void encode_values(KeyBlock& block, Index width) {
  for (Index channel = 0; channel < width; channel += lanes) {
    const auto of_key = [&](Index key) -> Vector& { return *reinterpret_cast<Vector*>(block.values[key] + channel); };
    Vector length{};
    for (Index key = 0; key < block.count; ++key) length += of_key(key) * of_key(key);
    for (Index lane = 0; lane < lanes; ++lane) length[lane] = __builtin_sqrtf(length[lane]) + least_length;
    store(block.value_scales + channel, length / length_in_16_bits);
    pair_up(of_key, block.count, length_in_16_bits / length);
  }
}

void gather(KeyBlock& block, const Attention& attention, Index first) {
  block.first = first;
  block.count = least(most_keys, attention.keys.count - first);
  block.key_words = words_for(attention_factors, attention.width);
  for (Index key = 0; key < block.count; ++key) {
    const float* key_row = row_of(attention.keys, first + key);
    const float* value_row = row_of(attention.values, first + key);
    const Index later = least(first + key + most_keys, attention.keys.count - 1);
    const float* later_key = row_of(attention.keys, later);
    const float* later_value = row_of(attention.values, later);
    if constexpr (is_encoded) encode(attention_factors, Side::tokens, key_row, attention.width, block.keys[key]);
    for (Index channel = 0; channel < attention.width; channel += lanes) {
      if constexpr (!is_encoded) store(block.keys[key] + channel, load(key_row + channel, attention.width - channel));
      store(block.values[key] + channel, load(value_row + channel, attention.width - channel));
      __builtin_prefetch(later_key + channel, 0, 2);
      __builtin_prefetch(later_value + channel, 0, 2);
    }
  }
  if constexpr (is_encoded) encode_values(block, attention.width);
}

template <Index Vectors, class Work>
void for_each_in_tile(const Work& work) {
  unrolled<tile_rows>([&](Index row) { unrolled<Vectors>([&](Index i) { work(row, i); }); });
}

const float* floats(const Vector (*rows)[tile_vectors]) { return reinterpret_cast<const float*>(rows); }

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void score(Vector (*scores)[tile_vectors], const QueryPanel& panel,
                                           const KeyBlock& block) {
  const Index scale = block.key_words + scale_in_trailer;
  for (Index key = 0; key < block.count; key += tile_rows) {
    Sum<attention_factors> sums[tile_rows][Vectors];
    for_each_in_tile<Vectors>([&](Index row, Index i) { sums[row][i] = no_sum<attention_factors>(); });
    accumulate<attention_factors>(sums, {block.keys[key], block.count - key, block_stride, 1}, floats(panel.queries),
                                  block.key_words);
    for_each_in_tile<Vectors>([&](Index row, Index i) {
      Vector sum = value_of(sums[row][i]);
      if constexpr (is_encoded) sum *= panel.queries[scale][i] * block.keys[least(key + row, block.count - 1)][scale];
      scores[key + row][i] = sum;
    });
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
  const Index steps = is_encoded ? (block.count + 1) / 2 : block.count;
  for (Index channel = 0; channel < width; channel += tile_rows) {
    const auto earlier = [&](Index row, Index i) { return panel.sums[channel + row][i] * rescale[i].earlier; };
    Sum<attention_factors> sums[tile_rows][Vectors];
    for_each_in_tile<Vectors>([&](Index row, Index i) { sums[row][i] = start_of<attention_factors>(earlier(row, i)); });
    accumulate<attention_factors>(sums, {block.values[0] + channel, tile_rows, 1, block_stride}, floats(weights),
                                  steps);
    for_each_in_tile<Vectors>([&](Index row, Index i) {
      Vector sum = value_of(sums[row][i]);
      if constexpr (is_encoded) sum = sum * rescale[i].block * block.value_scales[channel + row] + earlier(row, i);
      panel.sums[channel + row][i] = sum;
    });
  }
}

template <Index Vectors>
[[gnu::noinline, gnu::flatten]] void absorb(QueryPanel& panel, const KeyBlock& block, const Attention& attention) {
  Vector weights[most_keys][tile_vectors];
  score<Vectors>(weights, panel, block);
  if (attention.grid_side > 0) add_bias<Vectors>(weights, panel, block, attention.grid_side);

  // Encoded weights are relative to their own block's highest. Otherwise many small ones could round to nothing.
  Rescaling rescale[Vectors];
  Vector base[Vectors];
  Vector total[Vectors];
  unrolled<Vectors>([&](Index i) { base[i] = is_encoded ? weights[0][i] : panel.highest[i], total[i] = Vector{}; });
  for (Index key = 0; key < block.count; ++key)
    unrolled<Vectors>([&](Index i) { base[i] = at_least(base[i], weights[key][i]); });
  for (Index key = 0; key < block.count; ++key)
    unrolled<Vectors>([&](Index i) { total[i] += weights[key][i] = exp2(weights[key][i] - base[i]); });
  unrolled<Vectors>([&](Index i) {
    const Vector highest = at_least(base[i], panel.highest[i]);
    rescale[i].earlier = exp2(panel.highest[i] - highest);
    if constexpr (is_encoded) {
      const Vector share = exp2(base[i] - highest);
      rescale[i].block = share / highest_weight;
      total[i] *= share;
      pair_up([&](Index key) -> Vector& { return weights[key][i]; }, block.count, all(highest_weight));
    }
    panel.highest[i] = highest;
    panel.total[i] = panel.total[i] * rescale[i].earlier + total[i];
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

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
