#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace editgauge::aten::cuda {

struct CompiledKernel {
  std::string binary;
  std::string symbol;
};

/// Compiles add_norm.cu with NVRTC, which needs no GPU. `number` is one of its types, and `architecture` is 90 for
/// compute capability 9.0. Throws with the compiler's messages.
CompiledKernel compile_add_norm(std::string_view number, std::int64_t width, int architecture);

}  // namespace editgauge::aten::cuda
