#pragma once

#include <vector>

#include "aten/aten.hpp"
#include "aten/cpu/kernels.hpp"

// What this processor can do. ATEN_CPU_CAPABILITY limits that, as it does for LibTorch.

namespace editgauge::aten::cpu {

/// Fastest first. With AVX2 there are some for every type of factors, and without it none.
std::vector<const Kernels*> usable_kernels(Factors factors);

/// Whether it multiplies this type in hardware. Emulated, the type is slower than fp32.
bool multiplies_natively(at::ScalarType type);

}  // namespace editgauge::aten::cpu
