#pragma once

#include "aten/weights.hpp"

namespace editgauge::sam1 {

/// From the names in the model's code to the checkpoint's: the Hub's, or Meta's.
aten::Weights::Naming naming_of(const Checkpoint& checkpoint);

/// Whether a checkpoint's tensor only repeats another, or a constant.
bool is_redundant(const std::string& stored_name);

}  // namespace editgauge::sam1
