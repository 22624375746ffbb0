#pragma once

#include "aten/operators.hpp"

namespace editgauge::aten::cuda {

/// Captures what `work` launches on the current stream, which must not be the default one.
Replay record_graph(const std::function<Tensors()>& work);

}  // namespace editgauge::aten::cuda
