#include "sam2/tensor_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "sam_common/tensor_names.hpp"

namespace editgauge::sam2 {
namespace {

using sam_common::has_tensor_starting;

// After those that both generations need.
constexpr auto to_metas_names = std::to_array<sam_common::Renaming>({
    {"", ".backbone.", ".trunk."},
    {".neck.", ".weight", ".conv.weight"},
    {".neck.", ".bias", ".conv.bias"},
    {"", "no_memory_embedding", "no_mem_embed"},
    {"", "prompt_encoder.", "sam_prompt_encoder."},
    {"", "mask_decoder.", "sam_mask_decoder."},
});

// The starts of names: the Hub's, then Meta's.
constexpr auto unused_for_images = std::to_array<std::string_view>({
    "memory_",
    "mask_downsample.",
    "object_pointer_proj.",
    "obj_ptr_proj.",
    "no_object_pointer",
    "no_obj_ptr",
    "temporal_positional_encoding_projection_layer.",
    "obj_ptr_tpos_proj.",
    "maskmem_tpos_enc",
    "no_memory_positional_encoding",
    "no_mem_pos_enc",
    "occlusion_spatial_embedding_parameter",
    "no_obj_embed_spatial",
    // Says whether the object is in a video's frame at all.
    "mask_decoder.pred_obj_score_head.",
    "sam_mask_decoder.pred_obj_score_head.",
    // A second copy of prompt_encoder.shared_embedding.
    "shared_image_embedding.",
});

std::string meta_name(std::string name) {
  return sam_common::renamed(sam_common::in_metas_terms(std::move(name)), to_metas_names);
}

}  // namespace

std::function<std::string(std::string)> naming_of(const Checkpoint& checkpoint) {
  if (sam_common::has_metas_names(checkpoint)) return meta_name;
  return [](std::string name) { return name; };
}

bool is_unused_for_images(const std::string& stored_name) {
  return std::ranges::any_of(unused_for_images, [&](std::string_view start) { return stored_name.starts_with(start); });
}

std::optional<std::string> release_of(const Checkpoint& checkpoint) {
  if (has_tensor_starting(checkpoint, "occlusion_spatial_embedding_parameter") ||
      has_tensor_starting(checkpoint, "no_obj_embed_spatial")) {
    return "2.1";
  }
  return has_tensor_starting(checkpoint, "memory_attention.") ? std::optional<std::string>("2.0") : std::nullopt;
}

}  // namespace editgauge::sam2
