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

bool is_open_clip(const Checkpoint& checkpoint) { return has(checkpoint, "visual.ln_pre.weight"); }

/// `tower` is "visual." or nothing.
Renamings renamings_of_open_clip(const std::string& tower) {
  return {{"blocks.", tower + "transformer.resblocks."},
          {"patches.", "visual.conv1."},
          {"class_token", "visual.class_embedding"},
          {"positions", tower + "positional_embedding"},
          {"words", "token_embedding.weight"},
          {"first_norm.", "visual.ln_pre."},
          {"last_norm.", tower.empty() ? "ln_final." : "visual.ln_post."},
          {"image_projection.matrix", "visual.proj"},
          {"text_projection.matrix", "text_projection"},
          {".norm", ".ln_"},
          {"attention.qkv.", "attn.in_proj_"},
          {"attention.o_proj", "attn.out_proj"},
          {"up_proj", "c_fc"},
          {"down_proj", "c_proj"}};
}

/// Of the first DINO, as its authors and timm save it, or else as transformers does.
Renamings renamings_of_dino(const Checkpoint& checkpoint) {
  if (has(checkpoint, "pos_embed")) {
    return {{"patches.", "patch_embed.proj."},
            {"class_token", "cls_token"},
            {"positions", "pos_embed"},
            {"last_norm.", "norm."},
            {"attention.", "attn."},
            {"o_proj", "proj"},
            {"up_proj", "fc1"},
            {"down_proj", "fc2"}};
  }
  return {{"blocks.", "encoder.layer."},
          {"patches.", "embeddings.patch_embeddings.projection."},
          {"class_token", "embeddings.cls_token"},
          {"positions", "embeddings.position_embeddings"},
          {"last_norm.", "layernorm."},
          {"norm1", "layernorm_before"},
          {"norm2", "layernorm_after"},
          {"q_proj", "attention.query"},
          {"k_proj", "attention.key"},
          {"v_proj", "attention.value"},
          {"o_proj", "output.dense"},
          {"mlp.up_proj", "intermediate.dense"},
          {"mlp.down_proj", "output.dense"}};
}

Renamings renamings_of(const Checkpoint& checkpoint, Family family) {
  if (family == Family::dino) return renamings_of_dino(checkpoint);
  if (is_open_clip(checkpoint)) return renamings_of_open_clip("visual.");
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
  if (has(checkpoint, "vision_model.pre_layrnorm.weight") || has(checkpoint, "pre_layrnorm.weight") ||
      is_open_clip(checkpoint))
    return Family::clip;
  if (has(checkpoint, "encoder.layer.0.layernorm_before.weight") || has(checkpoint, "pos_embed")) return Family::dino;
  return std::nullopt;
}

aten::Weights::Naming naming_of(const Checkpoint& checkpoint, Family family) {
  return naming_by(renamings_of(checkpoint, family));
}

aten::Weights::Naming naming_of_text_tower(const Checkpoint& checkpoint) {
  return naming_by(is_open_clip(checkpoint) ? renamings_of_open_clip("") : renamings_of_tower("text_model."));
}

aten::Weights::Naming naming_of_tower(const std::string& prefix) { return naming_by(renamings_of_tower(prefix)); }

bool is_unused_for_images(const std::string& stored_name) {
  // The last is only ever unread when it holds no token.
  constexpr std::array parts{"text_model.",  "text_projection", "logit_scale",
                             "position_ids", "mask_token",      "register_tokens"};
  constexpr std::array starts{"transformer.", "token_embedding.", "positional_embedding", "ln_final.", "pooler."};
  return std::ranges::any_of(parts, [&](const char* part) { return stored_name.find(part) != std::string::npos; }) ||
         std::ranges::any_of(starts, [&](const char* start) { return stored_name.starts_with(start); });
}

}  // namespace editgauge::vit
