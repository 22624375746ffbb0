#include "vit/tensor_names.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace editgauge::vit {
namespace {

/// Each replaces its first occurrence in a name, in this order.
using Renamings = std::vector<std::pair<std::string, std::string>>;

bool has(const Checkpoint& checkpoint, std::string_view name) { return checkpoint.tensors().contains(name); }

Renamings renamings_of_tower(const std::string& tower) {
  return {{"blocks.", tower + "encoder.layers."},
          {"patches.", tower + "embeddings.patch_embedding."},
          {"class_token", tower + "embeddings.class_embedding"},
          {"positions", tower + "embeddings.position_embedding.weight"},
          {"words", tower + "embeddings.token_embedding.weight"},
          {"first_norm.", tower + (tower.starts_with("owlvit") ? "pre_layernorm." : "pre_layrnorm.")},
          {"last_norm.", tower + (tower.ends_with("text_model.") ? "final_layer_norm." : "post_layernorm.")},
          {"image_projection.", "visual_projection."},
          {".norm", ".layer_norm"},
          {"attention.", "self_attn."},
          {"o_proj", "out_proj"},
          {"up_proj", "fc1"},
          {"down_proj", "fc2"}};
}

Renamings renamings_of(const Checkpoint& checkpoint, Family family) {
  if (family == Family::dinov3) {
    // transformers has saved the layers under both names.
    const bool is_nested = has(checkpoint, "model.layer.0.norm1.weight");
    return {{"blocks.", is_nested ? "model.layer." : "layer."},
            {"patches.", "embeddings.patch_embeddings."},
            {"class_token", "embeddings.cls_token"},
            {"registers", "embeddings.register_tokens"},
            {"last_norm.", "norm."}};
  }
  if (family == Family::dinov2) {
    return {{"blocks.", "encoder.layer."},
            {"patches.", "embeddings.patch_embeddings.projection."},
            {"class_token", "embeddings.cls_token"},
            {"registers", "embeddings.register_tokens"},
            {"positions", "embeddings.position_embeddings"},
            {"last_norm.", "layernorm."},
            {"q_proj", "attention.query"},
            {"k_proj", "attention.key"},
            {"v_proj", "attention.value"},
            {"o_proj", "output.dense"},
            {"gate_and_up", "weights_in"},
            {"up_proj", "fc1"},
            {"down_proj", has(checkpoint, "encoder.layer.0.mlp.weights_out.weight") ? "weights_out" : "fc2"}};
  }
  return renamings_of_tower(has(checkpoint, "pre_layrnorm.weight") ? "" : "vision_model.");
}

aten::Weights::Naming naming_by(Renamings all) {
  return [renamings = std::move(all)](std::string name) {
    for (const auto& [ours, theirs] : renamings) {
      if (const std::size_t place = name.find(ours); place != std::string::npos)
        name.replace(place, ours.size(), theirs);
    }
    return name;
  };
}

}  // namespace

std::optional<Family> family_of(const Checkpoint& checkpoint) {
  if (has(checkpoint, "encoder.layer.0.layer_scale1.lambda1")) return Family::dinov2;
  if (has(checkpoint, "layer.0.layer_scale1.lambda1") || has(checkpoint, "model.layer.0.layer_scale1.lambda1"))
    return Family::dinov3;
  if (has(checkpoint, "vision_model.pre_layrnorm.weight") || has(checkpoint, "pre_layrnorm.weight"))
    return Family::clip;
  return std::nullopt;
}

aten::Weights::Naming naming_of(const Checkpoint& checkpoint, Family family) {
  return naming_by(renamings_of(checkpoint, family));
}

aten::Weights::Naming naming_of_tower(const std::string& prefix) { return naming_by(renamings_of_tower(prefix)); }

bool is_unused_for_images(const std::string& stored_name) {
  // The last is only ever unread when it holds no token.
  constexpr std::array parts{"text_model.",  "text_projection.", "logit_scale",
                             "position_ids", "mask_token",       "register_tokens"};
  return std::ranges::any_of(parts, [&](const char* part) { return stored_name.find(part) != std::string::npos; });
}

}  // namespace editgauge::vit
