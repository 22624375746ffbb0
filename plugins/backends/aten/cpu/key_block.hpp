#pragma once

#include "aten/cpu/tile.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {

constexpr Index most_keys = Kernels::keys_a_block;

/// A word of the values holds one channel of so many keys.
constexpr Index keys_a_word = attention_factors == Factors::fp32 ? 1 : 2;
constexpr Index value_stride = most_keys / keys_a_word;

/// Where the parts of a block lie. It holds some keys as rows of words, each with its trailer. Then come their values,
/// with a row for each channel, and a scale for each of those rows.
struct BlockLayout {
  constexpr explicit BlockLayout(Index width)
      : key_words(words_for(attention_factors, width)),
        key_stride(key_words + trailer_length(attention_factors)),
        values(most_keys * key_stride),
        value_scales(values + rounded_up(width, lanes) * value_stride),
        length(value_scales + rounded_up(width, floats_in_a_cache_line)) {}

  Index key_words;
  Index key_stride;
  Index values;
  Index value_scales;
  Index length;
};

inline float* row_of(const Rows& rows, Index index) {
  const Index number = rows.numbers != nullptr ? rows.numbers[index] : index;
  return number == rows.spare_number ? rows.spare : rows.first + number * rows.stride;
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
