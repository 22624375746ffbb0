#include "sam1/tensor_names.hpp"

#include <array>

#include "sam_common/tensor_names.hpp"

namespace editgauge::sam1 {
namespace {

using sam_common::renamed;
using sam_common::Renaming;

constexpr auto for_both = std::to_array<Renaming>({
    {"", ".mlp.proj_in", ".mlp.lin1"},
    {"", ".mlp.proj_out", ".mlp.lin2"},
    {"", ".o_proj", ".out_proj"},
});

constexpr auto to_hubs_names = std::to_array<Renaming>({{"", ".point_embeddings.", ".point_embed."}});

// Before those that both generations need.
constexpr auto to_metas_names = std::to_array<Renaming>({
    {"vision_encoder.", ".layers.", ".blocks."},
    {"", ".neck.conv1", ".neck.0"},
    {"", ".neck.layer_norm1", ".neck.1"},
    {"", ".neck.conv2", ".neck.2"},
    {"", ".neck.layer_norm2", ".neck.3"},
});

}  // namespace

aten::Weights::Naming naming_of(const Checkpoint& checkpoint) {
  return [is_metas = sam_common::has_metas_names(checkpoint)](std::string name) {
    name = renamed(std::move(name), for_both);
    return is_metas ? sam_common::in_metas_terms(renamed(name, to_metas_names)) : renamed(name, to_hubs_names);
  };
}

bool is_redundant(const std::string& stored_name) {
  return stored_name.starts_with("shared_image_embedding.") || stored_name == "pixel_mean" ||
         stored_name == "pixel_std";
}

}  // namespace editgauge::sam1
