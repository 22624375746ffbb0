#pragma once

#include <cstdint>
#include <editgauge/checkpoint.hpp>
#include <optional>
#include <string>

#include "aten/weights.hpp"

namespace editgauge::vit {

enum class Family : std::uint8_t { dinov2, dinov3, clip, siglip, owlvit, dino };

std::optional<Family> family_of(const Checkpoint& checkpoint);

/// The model's code has one set of names for all the families. This gives the checkpoint's own.
aten::Weights::Naming naming_of(const Checkpoint& checkpoint, Family family);

/// For CLIP's text tower.
aten::Weights::Naming naming_of_text_tower(const Checkpoint& checkpoint);

/// For a tower that transformers saves as it does CLIP's, below `prefix`.
aten::Weights::Naming naming_of_tower(const std::string& prefix);

/// Whether a checkpoint's tensor plays no part in an image's tokens.
bool is_unused_for_images(const std::string& stored_name);

}  // namespace editgauge::vit
