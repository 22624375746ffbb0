#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <barrier>
#include <bit>
#include <cmath>
#include <thread>
#include <vector>

// As much of CUDA as lets a kernel's source run on the CPU, a warp at a time, with a thread for each of its lanes.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

#define __device__
#define __global__
#define __launch_bounds__(threads)

namespace editgauge::test::emulated {

constexpr unsigned warp_size = 32;

struct Place {
  unsigned x = 0;
};

struct Warp {
  std::barrier<> together{warp_size};
  std::array<float, warp_size> offered{};
};

inline thread_local Place blockIdx;
inline thread_local Place threadIdx;
inline thread_local Warp* warp = nullptr;

inline float __shfl_xor_sync(unsigned /*lanes*/, float value, int step) {
  warp->offered.at(threadIdx.x % warp_size) = value;
  warp->together.arrive_and_wait();
  const float other = warp->offered.at((threadIdx.x % warp_size) ^ static_cast<unsigned>(step));
  warp->together.arrive_and_wait();
  return other;
}

inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline float rsqrtf(float value) { return 1 / std::sqrt(value); }

/// The kernel's own has instructions of the GPU in it.
struct Half {
  at::Half half;

  static Half of(float value) { return {value}; }
  [[nodiscard]] float value() const { return half; }
};

template <class Kernel>
void launch(unsigned blocks, unsigned threads, const Kernel& kernel) {
  Warp shared;
  std::vector<std::jthread> lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    lanes.emplace_back([&, lane] {
      warp = &shared;
      for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
        for (threadIdx.x = lane; threadIdx.x < threads; threadIdx.x += warp_size) kernel();
      }
    });
  }
}

}  // namespace editgauge::test::emulated

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
