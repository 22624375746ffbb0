#pragma once

#include <cstdint>

namespace editgauge::aten {

/// `gelu` is the exact one, with erf. `quick_gelu` is x * sigmoid(1.702 x), as OpenAI's CLIP has it.
enum class Activation : std::uint8_t { none, gelu, relu, silu, quick_gelu, tanh_gelu };

}  // namespace editgauge::aten
