#include "sam_common/tensor_names.hpp"

#include <array>

namespace editgauge::sam_common {
namespace {

constexpr auto to_metas_terms = std::to_array<Renaming>({
    {"", "vision_encoder.", "image_encoder."},
    {"", "patch_embed.projection", "patch_embed.proj"},
    {"", "shared_image_embedding", "prompt_encoder.shared_embedding"},
    {"", "shared_embedding.positional_embedding", "pe_layer.positional_encoding_gaussian_matrix"},
    {"", ".mask_embed.conv1", ".mask_downscaling.0"},
    {"", ".mask_embed.layer_norm1", ".mask_downscaling.1"},
    {"", ".mask_embed.conv2", ".mask_downscaling.3"},
    {"", ".mask_embed.layer_norm2", ".mask_downscaling.4"},
    {"", ".mask_embed.conv3", ".mask_downscaling.6"},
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

}  // namespace

std::string renamed(std::string name, std::span<const Renaming> renamings) {
  for (const auto& [context, from, to] : renamings) {
    const std::size_t place = name.find(from);
    if (place != std::string::npos && name.find(context) != std::string::npos) name.replace(place, from.size(), to);
  }
  return name;
}

std::string in_metas_terms(std::string name) { return renamed(std::move(name), to_metas_terms); }

bool has_tensor_starting(const Checkpoint& checkpoint, std::string_view start) {
  const auto next = checkpoint.tensors().lower_bound(start);
  return next != checkpoint.tensors().end() && next->first.starts_with(start);
}

}  // namespace editgauge::sam_common
