#pragma once

#include <editgauge/checkpoint.hpp>
#include <functional>
#include <optional>
#include <string>

namespace editgauge::sam2 {

/// The model's code uses the Hub's names for tensors. This gives the checkpoint's own: the same, or Meta's.
std::function<std::string(std::string)> naming_of(const Checkpoint& checkpoint);

/// Whether a checkpoint's tensor plays no part in the masks of a still image.
bool is_unused_for_images(const std::string& stored_name);

/// "2.0" or "2.1". Only the tensors for video tell them apart, so a checkpoint without those has none.
std::optional<std::string> release_of(const Checkpoint& checkpoint);

}  // namespace editgauge::sam2
