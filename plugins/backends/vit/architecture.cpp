#include "vit/architecture.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <editgauge/error.hpp>
#include <fstream>
#include <ranges>

namespace editgauge::vit {
namespace {

constexpr std::array family_names{"dinov2", "dinov3", "clip", "siglip", "owlvit", "dino"};
using NamedActivation = std::pair<std::string_view, aten::Activation>;
constexpr std::array<NamedActivation, 4> activations{{{"gelu", aten::Activation::gelu},
                                                      {"silu", aten::Activation::silu},
                                                      {"quick_gelu", aten::Activation::quick_gelu},
                                                      {"gelu_pytorch_tanh", aten::Activation::tanh_gelu}}};
constexpr std::int64_t dino_input_side = 224;
constexpr std::int64_t usual_head_width = 64;

void apply(const Json& config, bool is_always_silu, Architecture& architecture) {
  architecture.heads = config.value("num_attention_heads", architecture.heads);
  architecture.epsilon = config.value("layer_norm_eps", architecture.epsilon);
  if (architecture.family == Family::dinov3)
    architecture.rotary_base = config.value("rope_theta", architecture.rotary_base);
  if (!config.contains("hidden_act") || is_always_silu) return;
  const auto* found =
      std::ranges::find(activations, config.at("hidden_act").get<std::string>(), &NamedActivation::first);
  if (found == activations.end())
    throw Error("hidden_act is {}, and only {} are supported", config.at("hidden_act").dump(),
                fmt::join(std::views::keys(activations), ", "));
  architecture.activation = found->second;
}

/// What open_clip's config says of a tower, in the words of transformers.
Json from_open_clip(const Json& model, const Architecture& tower) {
  return {{"hidden_act", model.value("quick_gelu", false) ? "quick_gelu" : "gelu"},
          {"num_attention_heads", tower.is_causal
                                      ? model.at("text_cfg").value("heads", std::int64_t{8})
                                      : tower.width / std::max(model.at("vision_cfg").value("head_width", 64), 1)}};
}

/// Fills in what all towers have. `section` is the tower's part of config.json.
Architecture completed(Architecture found, const ModelRequest& request, const aten::Weights& weights,
                       const char* section) {
  const Family family = found.family;
  const bool is_always_silu = weights.has("blocks.0.mlp.gate_and_up.weight");
  while ((weights / "blocks" / found.depth).has("norm1.weight")) ++found.depth;
  found.heads = found.width / usual_head_width;
  found.epsilon = family == Family::dinov2 || family == Family::dino || family == Family::siglip ? 1e-6 : 1e-5;
  if (is_always_silu || weights.has("blocks.0.mlp.gate_proj.weight")) found.activation = aten::Activation::silu;
  if (family == Family::clip || family == Family::owlvit) found.activation = aten::Activation::quick_gelu;
  if (family == Family::siglip) found.activation = aten::Activation::tanh_gelu;

  // OpenAI's and LAION's differ in their activation, which no tensor shows.
  if (family == Family::clip && weights.has("blocks.0.attention.qkv.weight") && !request.hub_config) {
    throw Error("{}: name it open_clip_model.safetensors, and put its open_clip_config.json beside it",
                request.weights.string());
  }
  try {
    const Json config = request.hub_config ? Json::parse(std::ifstream(*request.hub_config)) : Json::object();
    apply(config.contains("model_cfg") ? from_open_clip(config.at("model_cfg"), found) : config.value(section, config),
          is_always_silu, found);
  } catch (const std::exception& fault) {
    throw Error("{}: {}; restore the model's own config.json", request.hub_config.value().string(), fault.what());
  }
  const std::int64_t multiple = found.heads * (family == Family::dinov3 ? 4 : 1);
  if (found.heads < 1 || found.heads > found.width || found.width % multiple != 0 ||
      (found.patch_side > 0 && found.grid_side < 1)) {
    throw Error("{}: {} is no model that can run; put the model's own config.json beside it",
                request.checkpoint.value().path().string(), found.name());
  }
  return found;
}

}  // namespace

std::string Architecture::name() const {
  return fmt::format("{}-width{}-depth{}-heads{}-patch{}-input{}-{}-eps{}{}",
                     family_names.at(static_cast<std::size_t>(family)), width, depth, heads, patch_side,
                     grid_side * patch_side,
                     std::ranges::find(activations, activation, &NamedActivation::second)->first, epsilon,
                     rotary_base > 0 ? fmt::format("-rope{}", rotary_base) : "");
}

Architecture identify(const ModelRequest& request, Family family, const aten::Weights& weights) {
  Architecture found{.family = family,
                     .width = weights.length("patches.weight", 0),
                     .registers = weights.has("registers") ? weights.length("registers", 1) : 0,
                     .patch_side = std::max<std::int64_t>(1, weights.length("patches.weight", 2)),
                     .rotary_base = family == Family::dinov3 ? 100.0 : 0.0};
  const bool is_dino = family == Family::dino || family == Family::dinov2 || family == Family::dinov3;
  // A class token's position is one more, which the root drops.
  found.grid_side = is_dino ? dino_input_side / found.patch_side
                            : static_cast<std::int64_t>(std::sqrt(weights.length("positions", 0)));
  return completed(found, request, weights, "vision_config");
}

Architecture identify_text_tower(const ModelRequest& request, Family family, const aten::Weights& weights) {
  return completed({.family = family, .width = weights.length("words", 1), .is_causal = family != Family::siglip},
                   request, weights, "text_config");
}

}  // namespace editgauge::vit
