#pragma once

#include "aten/cpu/amx.hpp"
#include "aten/cpu/vector.hpp"

// All that depends on the type of the factors. See factors.hpp.

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {

constexpr Factors product_factors = Factors::EDITGAUGE_FACTORS;

/// Eight bits are too few for a softmax's weights.
constexpr Factors attention_factors = product_factors == Factors::int8 ? Factors::int16 : product_factors;

/// Rows in int16 are scaled to this Euclidean length. Each then fits, and no sum of products can pass int32.
constexpr float length_in_16_bits = 32000;

/// Stands in for the length of a row that has none, or whose squares underflow.
constexpr float least_length = 1e-15F;

/// The nearest integers, in the low 22 bits: floats of this size have no fraction.
inline Bits nearest(Vector vector) { return bits_of(vector + 0x1.8p23F); }

template <Factors Type>
Vector pair_of(Vector low, Vector high) {
  if constexpr (Type == Factors::int16) return words_of((nearest(low) & 0xffffU) | nearest(high) << 16);
  return words_of((bits_of(low) + 0x8000U) >> 16 | ((bits_of(high) + 0x8000U) & 0xffff0000U));
}

template <Factors Type>
auto no_sum() {
  if constexpr (is_scaled(Type)) {
    return Integers{};
  } else {
    return Vector{};
  }
}

template <Factors Type>
using Sum = decltype(no_sum<Type>());

inline Vector value_of(Vector sum) { return sum; }
inline Vector value_of(Integers sum) { return __builtin_convertvector(sum, Vector); }

// NOLINTBEGIN(*-cstyle-cast, portability-simd-intrinsics): a cast between vectors keeps their bits.

/// In each lane, `sum` and the products of the factors in two words. With int8, those on the left have no sign.
template <Factors Type>
[[gnu::always_inline]] inline Sum<Type> multiply_add(Sum<Type> sum, float left_word, Vector right) {
  [[maybe_unused]] const Bits left = Bits{} + __builtin_bit_cast(std::uint32_t, left_word);
  if constexpr (Type == Factors::fp32) {
    return sum + left_word * right;
#ifdef __AVX512BF16__
  } else {
    return _mm512_dpbf16_ps(sum, (__m512bh)left, (__m512bh)right);
#elif defined(__AVX512VNNI__)
  } else if constexpr (Type == Factors::int16) {
    return (Integers)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)left, (__m512i)right);
  } else {
    return (Integers)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)left, (__m512i)right);
#elif defined(__AVXVNNI__)
  } else if constexpr (Type == Factors::int16) {
    return (Integers)_mm256_dpwssd_avx_epi32((__m256i)sum, (__m256i)left, (__m256i)right);
  } else {
    return (Integers)_mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)left, (__m256i)right);
#elif !defined(__AVX512F__)
  } else if constexpr (Type == Factors::bf16) {
    sum += words_of(left & 0xffff0000U) * words_of(bits_of(right) & 0xffff0000U);
    return sum + words_of(left << 16) * words_of(bits_of(right) << 16);
  } else {
    sum += (Integers)(Type == Factors::int16 ? _mm256_madd_epi16((__m256i)left, (__m256i)right)
                                             : _mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)left, (__m256i)right),
                                                                 _mm256_set1_epi16(1)));
    asm("" : "+x"(sum));  // Otherwise the compiler puts off a tile's additions, and runs out of registers.
    return sum;
#endif
  }
}

// NOLINTEND(*-cstyle-cast, portability-simd-intrinsics)

constexpr Index tile_vectors = 3;
constexpr Index panel_width = tile_vectors * lanes;

/// The left factor of a tile: rows of words.
struct Left {
  const float* first;
  Index rows;  ///< at most a tile's
  Index stride;
};

#ifdef EDITGAUGE_ON_AMX

/// A call of oneDNN takes a while, so its tile is as large as the first-level cache allows.
constexpr Index tile_rows = 128;

template <Factors Type, Index Vectors, class Finish>
void multiply_tile(const Left& left, const float* panel, Index steps, const Finish& finish) {
  Vector sums[tile_rows][Vectors];
  amx::multiply({left.first, left.stride}, {panel, panel_width}, reinterpret_cast<float*>(sums), left.rows,
                Vectors * lanes, steps);
  for (Index row = 0; row < left.rows; ++row) unrolled<Vectors>([&](Index i) { finish(row, i, sums[row][i]); });
}

using TileRegisters = amx::Registers;

#else

/// A tile takes most of the registers, and leaves enough for one step's factors.
constexpr Index tile_rows = lanes / 2;

/// Without VNNI, a product of integers takes several steps. So many of a panel's vectors give up their registers for
/// that, and each row reads them anew.
constexpr Index registers_for_products([[maybe_unused]] Factors factors) {
#if !defined(__AVX512VNNI__) && !defined(__AVXVNNI__)
  if (is_scaled(factors)) return factors == Factors::int8 ? 2 : 1;
#endif
  return 0;
}

/// Calls `finish(row, i, sums)` for each vector of left * panel. The panel is [steps, panel width].
template <Factors Type, Index Vectors, class Finish>
[[gnu::always_inline]] inline void multiply_tile(const Left& left, const float* panel, Index steps,
                                                 const Finish& finish) {
  constexpr Index kept = least(Vectors, tile_vectors - registers_for_products(Type));
  Sum<Type> sums[tile_rows][Vectors];
  const float* rows[tile_rows];
  unrolled<tile_rows>([&](Index row) {
    rows[row] = left.first + least(row, left.rows - 1) * left.stride;
    unrolled<Vectors>([&](Index i) { sums[row][i] = no_sum<Type>(); });
  });
  for (Index step = 0; step < steps; ++step, panel += panel_width) {
    Vector right[Vectors];
    for (Index i = 0; i < kept; ++i) right[i] = load(panel + i * lanes);
#pragma GCC unroll 8
    for (Index row = 0; row < tile_rows; ++row) {
      const float word = rows[row][step];
      if constexpr (kept < Vectors) asm volatile("" : "+r"(panel));  // Otherwise the compiler keeps them all.
      for (Index i = kept; i < Vectors; ++i) right[i] = load(panel + i * lanes);
#pragma GCC unroll 3
      for (Index i = 0; i < Vectors; ++i) sums[row][i] = multiply_add<Type>(sums[row][i], word, right[i]);
    }
  }
  unrolled<tile_rows>([&](Index row) {
    if (row < left.rows) unrolled<Vectors>([&](Index i) { finish(row, i, value_of(sums[row][i])); });
  });
}

/// Lives as long as tiles are multiplied.
struct TileRegisters {};

#endif

/// Calls `work.operator()<Vectors>()` with as few vectors as hold that many columns of a panel.
template <class Work>
[[gnu::always_inline]] inline void with_vectors_for(Index columns, Work work) {
  if (columns > 2 * lanes) return work.template operator()<3>();
  if (columns > lanes) return work.template operator()<2>();
  work.template operator()<1>();
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
