#pragma once

#include <immintrin.h>

#include "aten/cpu/kernels.hpp"

// For the kernels alone. They include nothing that has inline functions outside this namespace: the linker would keep
// one copy of each for the whole library, and it might be one with instructions that the machine lacks.

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {

#ifdef __AVX512F__
constexpr Index lanes = 16;
#else
constexpr Index lanes = 8;
#endif
constexpr Index floats_in_a_cache_line = 16;

using Vector [[gnu::vector_size(lanes * 4)]] = float;
using Bits [[gnu::vector_size(lanes * 4)]] = std::uint32_t;
using Integers [[gnu::vector_size(lanes * 4)]] = std::int32_t;

constexpr Index least(Index first, Index second) { return first < second ? first : second; }
constexpr Index rounded_up(Index count, Index step) { return (count + step - 1) / step * step; }

/// Calls `work(i)` for each i below `Count`. An array of vectors stays in registers only if its indices are constants.
template <Index Count, class Work>
[[gnu::always_inline]] inline void unrolled(const Work& work) {
  if constexpr (Count > 1) unrolled<Count - 1>(work);
  work(Count - 1);
}

inline Vector all(float value) { return value - Vector{}; }

inline Bits bits_of(Vector vector) { return __builtin_bit_cast(Bits, vector); }
inline Vector words_of(Bits bits) { return __builtin_bit_cast(Vector, bits); }

// NOLINTBEGIN(portability-simd-intrinsics)
#ifdef __AVX512F__
inline __mmask16 first_lanes(Index count) { return static_cast<__mmask16>(count > 0 ? (1U << count) - 1 : 0); }
inline Vector load_some(const float* source, Index count) { return _mm512_maskz_loadu_ps(first_lanes(count), source); }
inline void store_some(float* to, Vector vector, Index count) { _mm512_mask_storeu_ps(to, first_lanes(count), vector); }
#else
inline Vector load_some(const float* source, Index count) {
  const Integers is_wanted = Integers{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<std::int32_t>(count);
  return _mm256_maskload_ps(source, __builtin_bit_cast(__m256i, is_wanted));
}
inline void store_some(float* to, Vector vector, Index count) {
  for (Index lane = 0; lane < count; ++lane) to[lane] = vector[lane];  // A masked store is slower on AMD's processors.
}
#endif
// NOLINTEND(portability-simd-intrinsics)

/// Lanes from `count` on are zero.
inline Vector load(const float* source, Index count = lanes) {
  if (count < lanes) [[unlikely]]
    return load_some(source, count);
  Vector vector;
  __builtin_memcpy(&vector, source, sizeof vector);
  return vector;
}

inline void store(float* destination, Vector vector, Index count = lanes) {
  if (count < lanes) [[unlikely]]
    return store_some(destination, vector, count);
  __builtin_memcpy(destination, &vector, sizeof vector);
}

/// A NaN in `value` stays, so that a fault cannot pass for a number.
inline Vector at_least(Vector value, Vector floor) { return floor > value ? floor : value; }
inline Vector at_most(Vector value, Vector ceiling) { return ceiling < value ? ceiling : value; }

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

/// first + x * (the polynomial of the rest)
template <class... Rest>
Vector polynomial(Vector x, float first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return all(first);
  } else {
    return polynomial(x, rest...) * x + first;
  }
}

/// 2^x for x from -126 to 0, within 2e-7 of its size, or roughly within 8e-5. tools/dev/reference/fit_polynomials.py
/// gives the coefficients.
template <bool Roughly = false>
Vector exp2_in_range(Vector x) {
  // Floats of this size have no fraction, so adding it rounds x, and leaves the exponent of 2^x in the lowest bits.
  constexpr float rounder = 0x1.8p23F + 127;
  const Vector rounded = x + rounder;
  const Vector rest = x - (rounded - rounder);
  const Vector power = words_of(bits_of(rounded) << 23);
  if constexpr (Roughly) return power * polynomial(rest, 0.99992806F, 0.69326097F, 0.2426113F, 0.05517173F);
  return power * polynomial(rest, 1.0F, 0.693147F, 0.24022242F, 0.055507336F, 0.009671515F, 0.0013264733F);
}

/// For x up to 0. It stops falling at 2^-100, as denormal numbers are slow.
template <bool Roughly = false>
Vector exp2(Vector x) {
  return exp2_in_range<Roughly>(at_least(x, all(-100)));
}

/// Some rows of a result, in place.
void activate(Activation activation, float* first, Index rows, Index stride, Index columns);

void multiply(const Product& product);
Index block_length(Index width);
void gather(const Attention& attention, Index first, float* block);
void attend(const Attention& attention);
void normalise(const Norm& norm);

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
