#pragma once

#include "aten/cpu/kernels.hpp"

// For the kernels alone. They include nothing that has inline functions outside this namespace: the linker would keep
// one copy of each for the whole library, and it might be one with instructions that the machine lacks.

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {

#ifdef __AVX512F__
constexpr Index lanes = 16;
constexpr Index tile_rows = 8;
#else
constexpr Index lanes = 8;
constexpr Index tile_rows = 4;
#endif

using Vector [[gnu::vector_size(lanes * 4)]] = float;
using Bits [[gnu::vector_size(lanes * 4)]] = std::uint32_t;

constexpr Index least(Index first, Index second) { return first < second ? first : second; }

/// Calls `work(i)` for each i below `Count`. An array of vectors stays in registers only if its indices are constants.
template <Index Count, class Work>
[[gnu::always_inline]] inline void unrolled(const Work& work) {
  if constexpr (Count > 1) unrolled<Count - 1>(work);
  work(Count - 1);
}

inline Vector all(float value) { return value - Vector{}; }

/// Lanes from `count` on are zero.
inline Vector load(const float* source, Index count = lanes) {
  Vector vector{};
  if (count >= lanes) [[likely]] {
    __builtin_memcpy(&vector, source, sizeof vector);
    return vector;
  }
  Vector some{};
  for (Index lane = 0; lane < count; ++lane) some[lane] = source[lane];
  return some;
}

inline void store(float* destination, Vector vector, Index count = lanes) {
  if (count >= lanes) [[likely]] {
    __builtin_memcpy(destination, &vector, sizeof vector);
  } else {
    for (Index lane = 0; lane < count; ++lane) destination[lane] = vector[lane];
  }
}

/// A NaN in `value` stays, so that a fault cannot pass for a number.
inline Vector at_least(Vector value, Vector floor) { return floor > value ? floor : value; }

/// Lane i of the result is lane `source(i)` of `first` and `second` together.
template <auto source, Index... Lane>
Vector shuffle(Vector first, Vector second) {
  if constexpr (sizeof...(Lane) == lanes) {
    return __builtin_shufflevector(first, second, source(Lane)...);
  } else {
    return shuffle<source, Lane..., sizeof...(Lane)>(first, second);
  }
}

/// In every lane.
template <Index Step = lanes / 2>
Vector sum_of(Vector vector) {
  vector += shuffle<[](Index lane) { return lane ^ Step; }>(vector, vector);
  if constexpr (Step > 1) return sum_of<Step / 2>(vector);
  return vector;
}

/// Swaps rows and lanes, by swapping the off-diagonal quarters of ever smaller squares.
template <Index Step = lanes / 2>
[[gnu::always_inline]] inline void transpose(Vector (&rows)[lanes]) {
#pragma GCC unroll 16
  for (Index row = 0; row < lanes; ++row) {
    if ((row & Step) != 0) continue;
    const Vector upper = rows[row];
    const Vector lower = rows[row + Step];
    rows[row] = shuffle<[](Index lane) { return (lane & Step) == 0 ? lane : lanes + lane - Step; }>(upper, lower);
    rows[row + Step] =
        shuffle<[](Index lane) { return (lane & Step) == 0 ? lane + Step : lanes + lane; }>(upper, lower);
  }
  if constexpr (Step > 1) transpose<Step / 2>(rows);
}

constexpr float log2_of_e = 1.44269504F;

/// 2^x for x up to 0, within 2e-7 of its size. It stops falling at 2^-100, as denormal numbers are slow.
inline Vector exp2(Vector x) {
  x = at_least(x, all(-100));
  // Floats of this size have no fraction, so adding it rounds x, and leaves the exponent of 2^x in the lowest bits.
  constexpr float rounder = 0x1.8p23F + 127;
  const Vector rounded = x + rounder;
  const Vector f = x - (rounded - rounder);
  // Taylor's series: the powers of ln 2 over the factorials.
  Vector series = f * 1.54035304e-4F + 1.33335581e-3F;
  series = (((series * f + 9.61812911e-3F) * f + 5.55041087e-2F) * f + 0.240226507F) * f + 0.693147181F;
  return (series * f + 1) * __builtin_bit_cast(Vector, __builtin_bit_cast(Bits, rounded) << 23);
}

/// By Abramowitz and Stegun's formula 7.1.26, which is within 1.5e-7 of erf.
inline Vector gelu(Vector x) {
  const auto size = __builtin_bit_cast(Vector, __builtin_bit_cast(Bits, x) & 0x7fffffffU);
  const Vector t = 1 / (size * (0.3275911F * 0.707106781F) + 1);
  const Vector series = (((t * 1.061405429F - 1.453152027F) * t + 1.421413741F) * t - 0.284496736F) * t + 0.254829592F;
  const Vector tail = series * t * exp2(x * x * (-0.5F * log2_of_e) - 1);  // of the normal distribution
  return at_least(x, Vector{}) - size * tail;
}

inline Vector activate(Vector x, Activation activation) {
  if (activation == Activation::gelu) return gelu(x);
  return activation == Activation::relu ? at_least(x, Vector{}) : x;
}

void multiply(const Product& product);
void attend(const Attention& attention);
void normalise(const Norm& norm);

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
