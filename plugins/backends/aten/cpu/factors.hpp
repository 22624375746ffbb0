#pragma once

#include <cstdint>

namespace editgauge::aten::cpu {

using Index = std::int64_t;

/// What the factors of a product are rounded to. Its sums are in fp32, or exact in int32.
enum class Factors : std::uint8_t { fp32, bf16, int16, int8 };

// The kernels multiply words: 32 bits, held as a float, with one, two or four factors in them. A row in fp32 is its own
// words. A row of integers is scaled, and its words are followed by a trailer of two floats:
//
//   tokens * weights = their words' product * scale of the tokens * scale of the weights + offset * total
//
// Each row has its own scale, so no range has to be calibrated, and no token depends on another.

constexpr Index scale_in_trailer = 0;
constexpr Index offset_in_trailer = 1;  ///< for a row of weights, its total

/// A row is encoded eight words at a time, and filled up with zeros.
constexpr Index words_a_group = 8;
constexpr Index longest_group = 4 * words_a_group;

enum class Side : std::uint8_t { tokens, weights };

/// How many words hold a row of `length`. The trailer comes after them. See vector.hpp for why it is always inlined.
[[gnu::always_inline]] constexpr Index words_for(Factors factors, Index length) {
  if (factors == Factors::fp32) return length;
  const Index group = factors == Factors::int8 ? longest_group : 2 * words_a_group;
  return (length + group - 1) / group * words_a_group;
}

[[gnu::always_inline]] constexpr bool is_scaled(Factors factors) {
  return factors == Factors::int16 || factors == Factors::int8;
}

[[gnu::always_inline]] constexpr Index trailer_length(Factors factors) { return is_scaled(factors) ? 2 : 0; }

/// For all but fp32. int8 alone needs `scratch`, with room for the row and one group more.
void encode(Factors factors, Side side, const float* row, Index length, float* words, float* scratch = nullptr);

}  // namespace editgauge::aten::cpu
