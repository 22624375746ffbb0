#include "aten/cpu/key_block.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

/// Some channels of the values, of which `of_key(i)` gives those of one key. Each gets its own scale, since the product
/// runs over the keys.
template <class OfKey>
void gather_channels(const OfKey& of_key, Index keys, float* rows, [[maybe_unused]] float* scales) {
  Vector factor = all(1);
  if constexpr (is_scaled(attention_factors)) {
    Vector length{};
    for (Index key = 0; key < keys; ++key) length += of_key(key) * of_key(key);
    for (Index lane = 0; lane < lanes; ++lane) length[lane] = __builtin_sqrtf(length[lane]) + least_length;
    store(scales, length / length_in_16_bits);
    factor = length_in_16_bits / length;
  }
  const auto scaled = [&](Index key) { return key < keys ? of_key(key) * factor : Vector{}; };
  for (Index word = 0; word * keys_a_word < keys; word += lanes) {
    Vector square[lanes];
    unrolled<lanes>([&](Index lane) {
      const Index key = (word + lane) * keys_a_word;
      square[lane] = keys_a_word == 1 ? scaled(key) : pair_of<attention_factors>(scaled(key), scaled(key + 1));
    });
    transpose(square);
    unrolled<lanes>([&](Index lane) { store(rows + lane * value_stride + word, square[lane]); });
  }
}

}  // namespace

Index block_length(Index width) { return BlockLayout(width).length; }

[[gnu::flatten]] void gather(const Attention& attention, Index first, float* block) {
  const Index width = attention.width;
  const BlockLayout layout(width);
  const Index keys = least(most_keys, attention.keys.count - first);
  const float* values[most_keys];
  for (Index key = 0; key < keys; ++key) {
    values[key] = row_of(attention.values, first + key);
    for (Index i = 0; i < width; i += floats_in_a_cache_line) __builtin_prefetch(values[key] + i);
    const float* from = row_of(attention.keys, first + key);
    float* to = block + key * layout.key_stride;
    if constexpr (attention_factors == Factors::fp32) {
      for (Index i = 0; i < width; i += lanes) store(to + i, load(from + i, width - i), width - i);
    } else {
      encode(attention_factors, Side::tokens, from, width, to);
    }
  }
  for (Index channel = 0; channel < width; channel += lanes) {
    gather_channels([&](Index key) { return load(values[key] + channel, width - channel); }, keys,
                    block + layout.values + channel * value_stride, block + layout.value_scales + channel);
  }
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
