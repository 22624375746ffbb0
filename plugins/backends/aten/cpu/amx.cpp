#include "aten/cpu/amx.hpp"

#include <ATen/native/CPUBlas.h>

namespace editgauge::aten::cpu::amx {

bool is_usable() { return at::native::cpublas::could_pack(at::kBFloat16); }

void multiply(Words left, Words right, float* sums, Index rows, Index columns, Index steps) {
  const auto factors = [](Words words) { return reinterpret_cast<const at::BFloat16*>(words.first); };
  at::native::cpublas::brgemm(rows, columns, 2 * steps, 2 * left.stride, right.stride, columns, false, factors(left),
                              factors(right), sums);
}

Registers::Registers() = default;
Registers::~Registers() { at::native::cpublas::brgemm_release(); }

}  // namespace editgauge::aten::cpu::amx
