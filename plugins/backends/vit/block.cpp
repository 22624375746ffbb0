#include "vit/block.hpp"

#include <ATen/ops/pow.h>

#include <numbers>

namespace editgauge::vit {
namespace {

using aten::Affine;
using aten::any_length;

Affine read_qkv(const aten::Weights& attention, std::int64_t width) {
  if (attention.has("qkv.weight")) return read_affine(attention / "qkv", {3 * width, width});
  aten::Tensors weights;
  aten::Tensors biases;
  for (const char* name : {"q_proj", "k_proj", "v_proj"}) {
    const auto [weight, bias] = read_affine(attention / name, {width, width});
    weights.push_back(weight);
    biases.push_back(bias);
  }
  return {at::cat(weights), at::cat(biases)};
}

/// The layer that is activated. In a gated MLP, a second follows, whose result is multiplied by the first's.
std::vector<aten::Linear> read_up(const aten::Weights& mlp, std::int64_t width) {
  const std::int64_t hidden = mlp.length("down_proj.weight", 1);
  std::vector<aten::Linear> layers;
  if (mlp.has("gate_and_up.weight")) {
    const auto [weight, bias] = read_affine(mlp / "gate_and_up", {2 * hidden, width});
    for (const std::int64_t first : {std::int64_t{0}, hidden})
      layers.emplace_back(Affine{weight.narrow(0, first, hidden), bias.narrow(0, first, hidden)}, mlp.placement());
    return layers;
  }
  if (mlp.has("gate_proj.weight"))
    layers.emplace_back(read_affine(mlp / "gate_proj", {hidden, width}), mlp.placement());
  layers.emplace_back(read_affine(mlp / "up_proj", {hidden, width}), mlp.placement());
  return layers;
}

Affine with_layer_scale(const Affine& layer, const aten::Weights& scale) {
  return scale.has("lambda1") ? layer.scaled(scale.read("lambda1", {layer.bias.size(0)})) : layer;
}

}  // namespace

Affine read_affine(const aten::Weights& layer, const std::vector<std::int64_t>& shape) {
  const at::Tensor weight = layer.read("weight", shape);
  return {weight.movedim(1, -1).flatten(1),
          layer.has("bias") ? layer.read("bias", {weight.size(0)}) : at::zeros({weight.size(0)}, at::kFloat)};
}

Rotation::Rotation(const Architecture& architecture, const aten::Placement& placement) {
  const std::int64_t side = architecture.grid_side;
  const std::int64_t waves = architecture.width / architecture.heads / 4;
  const at::Tensor centres = (at::arange(side, at::kFloat) + 0.5) / side * 2 - 1;
  const at::Tensor places = at::stack({centres.repeat_interleave(side), centres.repeat({side})}, 1);  // y, then x
  const at::Tensor frequencies = 1 / at::pow(architecture.rotary_base, at::arange(waves, at::kFloat) / waves);
  at::Tensor angles = (2 * std::numbers::pi * places.unsqueeze(2) * frequencies).flatten(1);
  angles = at::constant_pad_nd(angles, {0, 0, 1 + architecture.registers, 0}).view({-1, 1, 1, 2 * waves});
  cosines_ = placement.place(angles.cos());
  sines_ = placement.place(at::cat({-angles.sin(), angles.sin()}, 2));
}

at::Tensor Rotation::operator()(const at::Tensor& tokens) const {
  const at::Tensor halves = tokens.unflatten(2, {-1, 2, cosines_.size(3)});  // [images, tokens, heads, 2, half]
  return (halves * cosines_).addcmul_(halves.flip(3), sines_).flatten(2);
}

Block::Block(const aten::Weights& weights, const Architecture& architecture)
    : operators_(weights.placement().operators),
      architecture_(architecture),
      norm1_(weights / "norm1", architecture.width, architecture.epsilon),
      qkv_(read_qkv(weights / "attention", architecture.width), weights.placement()),
      projection_(with_layer_scale(read_affine(weights / "attention.o_proj", {architecture.width, architecture.width}),
                                   weights / "layer_scale1"),
                  weights.placement()),
      norm2_(weights / "norm2", architecture.width, architecture.epsilon),
      up_(read_up(weights / "mlp", architecture.width)),
      down_(with_layer_scale(read_affine(weights / "mlp.down_proj", {architecture.width, any_length}),
                             weights / "layer_scale2"),
            weights.placement()) {}

void Block::operator()(aten::Residual& tokens, const std::optional<Rotation>& rotation) const {
  aten::Tensors qkv = qkv_(tokens.normed(norm1_)).chunk(3, -1);
  if (rotation) qkv = {(*rotation)(qkv[0]), (*rotation)(qkv[1]), qkv[2]};
  const aten::AttentionInputs inputs{qkv[0], qkv[1], qkv[2], architecture_.heads};
  tokens.add(projection_, architecture_.is_causal ? operators_->attend_causally(inputs) : operators_->attend(inputs));
  const at::Tensor normed = tokens.normed(norm2_);
  const at::Tensor hidden = up_.front()(normed, {.activation = architecture_.activation});
  if (up_.size() > 1) hidden.mul_(up_.back()(normed));
  tokens.add(down_, hidden);
}

}  // namespace editgauge::vit
