#pragma once

#include <editgauge/backend.hpp>

#include "aten/weights.hpp"
#include "sam2/architecture.hpp"

namespace editgauge::sam2 {

/// From `model_cfg` if it is set, else from the Hub's config.json, else from the published size that has these tensors.
/// Throws if a config contradicts the tensors, or asks for something that this code does not do.
Architecture identify(const ModelRequest& request, const Checkpoint& checkpoint, const aten::Weights& weights);

}  // namespace editgauge::sam2
