#pragma once

#include <cstdint>

namespace editgauge::aten {

/// GELU is the exact one, with erf.
enum class Activation : std::uint8_t { none, gelu, relu };

}  // namespace editgauge::aten
