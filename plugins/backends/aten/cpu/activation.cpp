#include "aten/cpu/vector.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {
namespace {

/// Each function is a long chain of steps, so several vectors go through it together.
constexpr Index side_by_side = 3;

Vector size_of(Vector x) { return words_of(bits_of(x) & 0x7fffffffU); }

/// The polynomial is the logarithm of the normal distribution's tail. Beyond its range, the tail is too small to show.
Vector gelu(Vector x) {
  const Vector size = at_most(size_of(x), all(5.6F));
  return at_least(x, Vector{}) - size * exp2_in_range(polynomial(size, -1.0F, -1.1511365F, -0.45895967F, -0.05317318F,
                                                                 0.007933916F, -0.00072647573F, 2.8394004e-05F));
}

/// x * sigmoid(slope * x), for a positive slope.
Vector swish(Vector x, Vector slope) {
  const Vector odds = exp2(size_of(x) * slope * -log2_of_e);
  return at_least(x, Vector{}) - size_of(x) * odds / (odds + 1);
}

/// tanh(z) is 2 sigmoid(2 z) - 1.
Vector tanh_gelu(Vector x) {
  constexpr float slope = 2 * 0.797884561F;  // The second factor is the root of 2 / pi.
  return swish(x, x * x * (0.044715F * slope) + slope);
}

}  // namespace

[[gnu::flatten]] void activate(Activation activation, float* first, Index rows, Index stride, Index columns) {
  const auto apply = [&](auto function) {
    for (float* row = first; row != first + rows * stride; row += stride) {
      Index i = 0;
      for (; i + side_by_side * lanes <= columns; i += side_by_side * lanes) {
        Vector some[side_by_side];
        unrolled<side_by_side>([&](Index k) { some[k] = function(load(row + i + k * lanes)); });
        unrolled<side_by_side>([&](Index k) { store(row + i + k * lanes, some[k]); });
      }
      for (; i < columns; i += lanes) store(row + i, function(load(row + i, columns - i)), columns - i);
    }
  };
  switch (activation) {
    case Activation::none:
      return;
    case Activation::gelu:
      return apply([](Vector x) { return gelu(x); });
    case Activation::relu:
      return apply([](Vector x) { return at_least(x, Vector{}); });
    case Activation::silu:
      return apply([](Vector x) { return swish(x, all(1)); });
    case Activation::quick_gelu:
      return apply([](Vector x) { return swish(x, all(1.702F)); });
    case Activation::tanh_gelu:
      return apply([](Vector x) { return tanh_gelu(x); });
  }
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
