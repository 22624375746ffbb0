#include "aten/layers.hpp"

#include <algorithm>

namespace editgauge::aten {

Linear Linear::load(const Weights& weights, std::int64_t in, std::int64_t out) {
  return {weights.get("weight", {out, in}), weights.get("bias", {out})};
}

Linear Linear::from_convolution(const Weights& weights, std::int64_t in, std::int64_t out, std::int64_t side) {
  // [out, in, y, x] -> [out, (y, x, in)]
  return {weights.read("weight", {out, in, side, side}).permute({0, 2, 3, 1}).flatten(1), weights.read("bias", {out})};
}

Linear Linear::followed_by(const Linear& next) const { return {next.weight.matmul(weight), next(bias)}; }

Linear Linear::placed(const Placement& placement) const { return {placement.place(weight), placement.place(bias)}; }

LayerNorm::LayerNorm(const Weights& weights, std::int64_t channels, double small_number)
    : weight(weights.get("weight", {channels})), bias(weights.get("bias", {channels})), epsilon(small_number) {}

Mlp::Mlp(const Weights& weights, std::int64_t in, std::int64_t out, Activation activation, int inner_layers)
    : activation_(activation) {
  const std::int64_t hidden = weights.length("proj_in.weight", 0);
  layers_.push_back(Linear::load(weights / "proj_in", in, hidden));
  for (int i = 0; i < inner_layers; ++i) layers_.push_back(Linear::load(weights / "layers" / i, hidden, hidden));
  layers_.push_back(Linear::load(weights / "proj_out", hidden, out));
}

at::Tensor Mlp::operator()(at::Tensor tokens) const {
  for (std::size_t i = 0; i + 1 < layers_.size(); ++i) {
    tokens = layers_[i](tokens);
    tokens = activation_ == Activation::gelu ? at::gelu_(tokens) : tokens.relu_();
  }
  return layers_.back()(tokens);
}

at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, std::int64_t heads) {
  const std::int64_t batch = std::max(queries.size(0), keys.size(0));
  // [batch, tokens, channels] -> [batch, heads, tokens, channels / heads], without a copy
  const auto by_head = [&](const at::Tensor& tokens) {
    return tokens.expand({batch, -1, -1}).unflatten(2, {heads, -1}).transpose(1, 2);
  };
  return at::scaled_dot_product_attention(by_head(queries), by_head(keys), by_head(values)).transpose(1, 2).flatten(2);
}

}  // namespace editgauge::aten
