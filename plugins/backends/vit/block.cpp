#include "vit/block.hpp"

#include <ATen/ops/pow.h>
#include <ATen/ops/silu.h>

#include <numbers>

namespace editgauge::vit {
namespace {

using aten::Affine;
using aten::any_length;

Affine side_by_side(const aten::Weights& parent, std::initializer_list<const char*> names, std::int64_t in,
                    std::int64_t out) {
  aten::Tensors weights;
  aten::Tensors biases;
  for (const char* name : names) {
    const auto [weight, bias] = read_affine(parent / name, {out, in});
    weights.push_back(weight);
    biases.push_back(bias);
  }
  return {at::cat(weights), at::cat(biases)};
}

Affine read_qkv(const aten::Weights& attention, std::int64_t width) {
  if (attention.has("qkv.weight")) return read_affine(attention / "qkv", {3 * width, width});
  return side_by_side(attention, {"q_proj", "k_proj", "v_proj"}, width, width);
}

Affine read_up(const aten::Weights& mlp, std::int64_t width) {
  const std::int64_t hidden = mlp.length("down_proj.weight", 1);
  if (mlp.has("gate_and_up.weight")) return read_affine(mlp / "gate_and_up", {2 * hidden, width});
  if (mlp.has("gate_proj.weight")) return side_by_side(mlp, {"gate_proj", "up_proj"}, width, hidden);
  return read_affine(mlp / "up_proj", {hidden, width});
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
      is_gated_(weights.has("mlp.gate_and_up.weight") || weights.has("mlp.gate_proj.weight")),
      norm1_(weights / "norm1", architecture.width, architecture.epsilon),
      qkv_(read_qkv(weights / "attention", architecture.width), weights.placement()),
      projection_(with_layer_scale(read_affine(weights / "attention.o_proj", {architecture.width, architecture.width}),
                                   weights / "layer_scale1"),
                  weights.placement()),
      norm2_(weights / "norm2", architecture.width, architecture.epsilon),
      up_(read_up(weights / "mlp", architecture.width), weights.placement()),
      down_(with_layer_scale(read_affine(weights / "mlp.down_proj", {architecture.width, any_length}),
                             weights / "layer_scale2"),
            weights.placement()) {}

at::Tensor Block::hidden(const at::Tensor& normed) const {
  const Nonlinearity nonlinearity = architecture_.nonlinearity;
  if (nonlinearity == Nonlinearity::gelu && !is_gated_) return up_(normed, {.activation = aten::Activation::gelu});
  aten::Tensors parts = up_(normed).chunk(is_gated_ ? 2 : 1, -1);
  at::Tensor& active = parts.front();
  if (nonlinearity == Nonlinearity::gelu) at::gelu_(active);
  if (nonlinearity == Nonlinearity::tanh_gelu) at::gelu_(active, "tanh");
  if (nonlinearity == Nonlinearity::silu) at::silu_(active);
  if (nonlinearity == Nonlinearity::quick_gelu) active.mul_((1.702 * active).sigmoid_());
  return is_gated_ ? active * parts.back() : active;
}

void Block::operator()(aten::Residual& tokens, const std::optional<Rotation>& rotation) const {
  aten::Tensors qkv = qkv_(tokens.normed(norm1_)).chunk(3, -1);
  if (rotation) qkv = {(*rotation)(qkv[0]), (*rotation)(qkv[1]), qkv[2]};
  const aten::AttentionInputs inputs{qkv[0], qkv[1], qkv[2], architecture_.heads};
  tokens.add(projection_, architecture_.is_causal ? operators_->attend_causally(inputs) : operators_->attend(inputs));
  tokens.add(down_, hidden(tokens.normed(norm2_)));
}

}  // namespace editgauge::vit
