#include "aten/cpu/vector.hpp"

namespace editgauge::aten::cpu::EDITGAUGE_KERNELS {

void normalise(const Norm& norm) {
  const Index width = norm.width;
  const Index whole = width / lanes * lanes;
  const float share = 1 / static_cast<float>(width);
  Vector in_tail{};  // 1 in the lanes that the last, partial vector has
  for (Index lane = 0; lane < width - whole; ++lane) in_tail[lane] = 1;

  for (Index row = 0; row < norm.rows; ++row) {
    const float* token = norm.tokens + row * width;
    const Vector tail = load(token + whole, width - whole);
    Vector sum = tail;
    for (Index i = 0; i < whole; i += lanes) sum += load(token + i);
    const Vector mean = sum_of(sum) * share;

    Vector squares = (tail - mean) * (tail - mean) * in_tail;
    for (Index i = 0; i < whole; i += lanes) squares += (load(token + i) - mean) * (load(token + i) - mean);
    const float scale = 1 / __builtin_sqrtf(sum_of(squares)[0] * share + norm.epsilon);

    for (Index i = 0; i < width; i += lanes) {
      const Vector scaled = (load(token + i, width - i) - mean) * scale;
      const Vector normed = scaled * load(norm.weight + i, width - i) + load(norm.bias + i, width - i);
      store(norm.result + row * width + i, normed, width - i);
    }
    if (norm.activation != Activation::none) activate(norm.activation, norm.result + row * width, 1, width, width);
  }
}

}  // namespace editgauge::aten::cpu::EDITGAUGE_KERNELS
