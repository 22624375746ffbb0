#include "aten/cpu/tile.hpp"

// Compiled only for AVX2, so that a row has the same words on every processor.

namespace editgauge::aten::cpu {
namespace {

using namespace EDITGAUGE_KERNELS;
static_assert(lanes == words_a_group);

template <Factors Type>
void encode_in_pairs(const float* row, Index length, float factor, float* words) {
  for (Index i = 0; i < length; i += 2 * lanes, words += lanes)
    store(words, pair_of<Type>(load(row + i, length - i) * factor, load(row + i + lanes, length - i - lanes) * factor));
}

/// Scales the row to the length that 16 bits allow.
void encode_in_int16(const float* row, Index length, float* words) {
  Vector squares[2]{};
  for (Index i = 0; i < length; i += 2 * lanes) {
    unrolled<2>([&](Index half) {
      const Vector some = load(row + i + half * lanes, length - i - half * lanes);
      squares[half] += some * some;
    });
  }
  const float norm = __builtin_sqrtf(sum_of(squares[0] + squares[1])[0]) + least_length;
  encode_in_pairs<Factors::int16>(row, length, length_in_16_bits / norm, words);
  words += words_for(Factors::int16, length);
  words[scale_in_trailer] = norm / length_in_16_bits;
  words[offset_in_trailer] = 0;
}

template <Index Step = lanes / 2>
Vector mix_lanes(Vector vector) {
  const Vector signs = shuffle<[](Index lane) { return (lane & Step) == 0 ? 0 : lanes; }>(all(1), all(-1));
  vector = vector * signs + shuffle<[](Index lane) { return lane ^ Step; }>(vector, vector);
  if constexpr (Step > 1) return mix_lanes<Step / 2>(vector);
  return vector;
}

/// A few of a transformer's channels are far larger than the rest, and would take up all of 8 bits. The Hadamard
/// transform spreads each over its group (Ashkboos et al. 2024). On both sides, it multiplies a product by 32.
[[gnu::always_inline]] inline void spread(Vector (&group)[4], const float* row, Index length) {
  unrolled<4>([&](Index i) { group[i] = mix_lanes(load(row + i * lanes, length - i * lanes)); });
  const Vector halves[4]{group[0] + group[1], group[0] - group[1], group[2] + group[3], group[2] - group[3]};
  unrolled<2>([&](Index i) { group[i] = halves[i] + halves[i + 2], group[i + 2] = halves[i] - halves[i + 2]; });
}

template <Index Step = lanes / 2>
float highest_of(Vector vector) {
  vector = at_least(vector, shuffle<[](Index lane) { return lane ^ Step; }>(vector, vector));
  if constexpr (Step > 1) return highest_of<Step / 2>(vector);
  return vector[0];
}

/// Tokens go from 0 to 255. Weights are signed, and so small that neither of a word's two pairs passes 128 together:
/// without VNNI, a pair's products are summed in 16 bits.
template <Side Of>
void encode_in_bytes(const float* row, Index length, float* words, float* scratch) {
  Vector lowest{};
  Vector highest{};
  Vector poison{};  // NaN if any value is not finite, which the bytes would not show
  for (Index first = 0; first < length; first += longest_group) {
    Vector group[4];
    spread(group, row + first, length - first);
    unrolled<4>([&](Index i) { store(scratch + first + i * lanes, group[i]); });
    unrolled<2>([&](Index pair) {
      const Vector one = group[2 * pair];
      const Vector other = group[2 * pair + 1];
      lowest = at_most(lowest, at_most(one, other));
      highest = at_least(highest, at_least(one, other));
      if constexpr (Of == Side::weights)
        lowest = at_most(lowest, one + other), highest = at_least(highest, one + other);
    });
    poison += group[0] * 0;
  }
  const float offset = Of == Side::tokens ? -highest_of(-lowest) : 0;
  const float reach = Of == Side::tokens ? highest_of(highest) - offset : highest_of(at_least(highest, -lowest));
  const float scale = (reach + least_length + poison[0]) / (Of == Side::tokens ? 255 : 127);

  const float factor = 1 / scale;
  const float shift = -offset * factor;
  Vector total{};
  for (Index first = 0; first < length; first += longest_group, words += lanes) {
    Bits word{};
    unrolled<4>([&](Index i) {
      const Bits rounded = nearest(load(scratch + first + i * lanes) * factor + shift);
      word |= (rounded & 0xffU) << static_cast<std::uint32_t>(8 * i);
      if constexpr (Of == Side::weights) total += words_of(rounded) - words_of(nearest(Vector{}));
    });
    store(words, words_of(word));
  }
  words[scale_in_trailer] = Of == Side::tokens ? scale : scale / longest_group;
  words[offset_in_trailer] = Of == Side::tokens ? offset : sum_of(total)[0] * scale / longest_group;
}

}  // namespace

void encode(Factors factors, Side side, const float* row, Index length, float* words, float* scratch) {
  if (factors == Factors::bf16) return encode_in_pairs<Factors::bf16>(row, length, 1, words);
  if (factors == Factors::int16) return encode_in_int16(row, length, words);
  if (side == Side::tokens) return encode_in_bytes<Side::tokens>(row, length, words, scratch);
  encode_in_bytes<Side::weights>(row, length, words, scratch);
}

}  // namespace editgauge::aten::cpu
