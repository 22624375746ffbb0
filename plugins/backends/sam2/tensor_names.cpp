#include "sam2/tensor_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace editgauge::sam2 {
namespace {

/// In names that hold `context`, the Hub's `from` is Meta's `to`.
struct Renaming {
  std::string_view context;
  std::string_view from;
  std::string_view to;
};

// Applied in order.
constexpr auto renamings = std::to_array<Renaming>({
    {"", "vision_encoder.backbone", "image_encoder.trunk"},
    {"", "patch_embed.projection", "patch_embed.proj"},
    {"", "vision_encoder.neck", "image_encoder.neck"},
    {".neck.", ".weight", ".conv.weight"},
    {".neck.", ".bias", ".conv.bias"},
    {"", "no_memory_embedding", "no_mem_embed"},
    {"", "prompt_encoder.", "sam_prompt_encoder."},
    {"", "shared_embedding.positional_embedding", "pe_layer.positional_encoding_gaussian_matrix"},
    {"", "shared_image_embedding.positional_embedding",
     "sam_prompt_encoder.pe_layer.positional_encoding_gaussian_matrix"},
    {"", ".mask_embed.conv1", ".mask_downscaling.0"},
    {"", ".mask_embed.layer_norm1", ".mask_downscaling.1"},
    {"", ".mask_embed.conv2", ".mask_downscaling.3"},
    {"", ".mask_embed.layer_norm2", ".mask_downscaling.4"},
    {"", ".mask_embed.conv3", ".mask_downscaling.6"},
    {"", "mask_decoder.", "sam_mask_decoder."},
    {"", "upscale_conv1", "output_upscaling.0"},
    {"", "upscale_layer_norm", "output_upscaling.1"},
    {"", "upscale_conv2", "output_upscaling.3"},
    {"", ".layer_norm", ".norm"},
    {"", ".o_proj", ".out_proj"},
    // In a head of three layers, the Hub's layers.0 is the middle one. It has the first one's shape.
    {"_mlps.", "layers.0", "layers.1"},
    {"_head.", "layers.0", "layers.1"},
    {"", "proj_in", "layers.0"},
    {".mlp.", "proj_out", "layers.1"},
    {"", "proj_out", "layers.2"},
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
  for (const auto& [context, from, to] : renamings) {
    const std::size_t place = name.find(from);
    if (place != std::string::npos && name.find(context) != std::string::npos) name.replace(place, from.size(), to);
  }
  return name;
}

bool has_tensor_starting(const Checkpoint& checkpoint, std::string_view start) {
  const auto next = checkpoint.tensors().lower_bound(start);
  return next != checkpoint.tensors().end() && next->first.starts_with(start);
}

}  // namespace

std::function<std::string(std::string)> naming_of(const Checkpoint& checkpoint) {
  if (has_tensor_starting(checkpoint, "image_encoder.")) return meta_name;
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
