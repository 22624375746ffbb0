#pragma once

#include <memory>

#include "aten/fast_paths.hpp"
#include "aten/operators.hpp"

namespace editgauge::aten::cuda {

/// They are for the calling thread alone, which from now on works on that device, and on a stream of its own.
std::shared_ptr<const Operators> make_operators(at::Device device, const FastPaths& paths, const Warn& warn);

}  // namespace editgauge::aten::cuda
