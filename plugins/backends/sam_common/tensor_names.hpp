#pragma once

#include <editgauge/checkpoint.hpp>
#include <span>
#include <string>
#include <string_view>

namespace editgauge::sam_common {

// The models' code calls the prompt encoder's and the decoder's tensors as the Hub's SAM 2 does.

/// In names that hold `context`, `from` becomes `to`.
struct Renaming {
  std::string_view context;
  std::string_view from;
  std::string_view to;
};

/// By each in turn.
std::string renamed(std::string name, std::span<const Renaming> renamings);

/// By the renamings that Meta's files of both generations need.
std::string in_metas_terms(std::string name);

bool has_tensor_starting(const Checkpoint& checkpoint, std::string_view start);

inline bool has_metas_names(const Checkpoint& checkpoint) { return has_tensor_starting(checkpoint, "image_encoder."); }

}  // namespace editgauge::sam_common
