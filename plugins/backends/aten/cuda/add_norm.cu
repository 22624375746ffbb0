// sum += addend, and normed = LayerNorm(sum), in one pass over memory. Half a warp takes one token, and keeps it in
// registers between the steps.
//
// NVRTC compiles it for each type and width as they are met, so it includes nothing. The tests also compile it as C++.

constexpr int threads_a_token = 16;
constexpr int threads_a_block = 256;

struct Float {
  float bits;

  __device__ static Float of(float value) { return {value}; }
  __device__ float value() const { return bits; }
};

#ifdef __CUDACC_RTC__
struct Half {
  unsigned short bits;

  __device__ static Half of(float value) {
    Half half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
    return half;
  }
  __device__ float value() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};
#endif

struct BFloat16 {
  unsigned short bits;

  /// To the nearest, and to the even one at a tie.
  __device__ static BFloat16 of(float value) {
    const unsigned whole = __float_as_uint(value);
    const bool is_nan = (whole & 0x7fffffffU) > 0x7f800000U;
    return {static_cast<unsigned short>(is_nan ? 0x7fc0U : (whole + 0x7fffU + (whole >> 16 & 1)) >> 16)};
  }
  __device__ float value() const { return __uint_as_float(static_cast<unsigned>(bits) << 16); }
};

/// What a thread loads or stores at once.
template <class Number>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(Number);
  Number numbers[size];
};

__device__ inline float sum_over_token(float part) {
  for (int step = threads_a_token / 2; step > 0; step /= 2) part += __shfl_xor_sync(0xffffffffU, part, step);
  return part;
}

template <class Number, int Width>
__global__ void __launch_bounds__(threads_a_block)
    add_norm(Pack<Number>* __restrict__ sum, const Pack<Number>* __restrict__ addend,
             const Pack<Number>* __restrict__ weight, const Pack<Number>* __restrict__ bias,
             Pack<Number>* __restrict__ normed, long long tokens, float epsilon) {
  constexpr int size = Pack<Number>::size;
  constexpr int packs = Width / size;
  constexpr int turns = (packs + threads_a_token - 1) / threads_a_token;
  const int lane = static_cast<int>(threadIdx.x) % threads_a_token;
  const long long token = (static_cast<long long>(blockIdx.x) * threads_a_block + threadIdx.x) / threads_a_token;
  // A thread past the last token touches no memory, but the rest of its warp needs it for the shuffles.
  const int end = token < tokens ? packs : 0;

  float values[turns][size];
  float total = 0;
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const int pack = turn * threads_a_token + lane;
    if (pack >= end) continue;
    Pack<Number> both = sum[token * packs + pack];
    const Pack<Number> other = addend[token * packs + pack];
#pragma unroll
    for (int i = 0; i < size; ++i) {
      // The norm is of the rounded sum, so that an overflow shows in it too.
      both.numbers[i] = Number::of(both.numbers[i].value() + other.numbers[i].value());
      total += values[turn][i] = both.numbers[i].value();
    }
    sum[token * packs + pack] = both;
  }
  const float mean = sum_over_token(total) / Width;

  float squares = 0;
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    if (turn * threads_a_token + lane >= end) continue;
#pragma unroll
    for (int i = 0; i < size; ++i) squares += (values[turn][i] - mean) * (values[turn][i] - mean);
  }
  const float scale = rsqrtf(sum_over_token(squares) / Width + epsilon);

#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const int pack = turn * threads_a_token + lane;
    if (pack >= end) continue;
    const Pack<Number> factors = weight[pack];
    Pack<Number> result = bias[pack];
#pragma unroll
    for (int i = 0; i < size; ++i) {
      const float standard = (values[turn][i] - mean) * scale;
      result.numbers[i] = Number::of(standard * factors.numbers[i].value() + result.numbers[i].value());
    }
    normed[token * packs + pack] = result;
  }
}
