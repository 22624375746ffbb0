#include "aten/layers.hpp"

#include <algorithm>
#include <cmath>

namespace editgauge::aten {
namespace {

// From this many keys on, two of oneDNN's products and a softmax beat ATen's fused attention, which is built on MKL's.
constexpr std::int64_t many_keys = 1024;
constexpr std::int64_t queries_at_a_time = 256;  // So that their scores stay in the cache.

/// On [tokens, channels].
at::Tensor attend_by_products(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                              std::int64_t heads) {
  const std::int64_t width = queries.size(1) / heads;
  at::Tensor attended = at::empty(queries.sizes(), queries.options());
  for (std::int64_t first = 0; first < queries.size(1); first += width) {
    const auto head = [&](const at::Tensor& tokens) { return tokens.narrow(1, first, width); };
    const at::Tensor scaled_keys = (head(keys) / std::sqrt(static_cast<double>(width))).contiguous();
    const at::Tensor value_rows = head(values).t().contiguous();
    for (std::int64_t row = 0; row < queries.size(0); row += queries_at_a_time) {
      const auto some = [&](const at::Tensor& tokens) { return head(tokens).slice(0, row, row + queries_at_a_time); };
      some(attended).copy_(product(product(some(queries), scaled_keys).softmax(1), value_rows));
    }
  }
  return attended;
}

}  // namespace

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
  for (std::size_t i = 0; i + 1 < layers_.size(); ++i) tokens = layers_[i](tokens, activation_);
  return layers_.back()(tokens);
}

at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, std::int64_t heads) {
  const std::int64_t batch = std::max(queries.size(0), keys.size(0));
  if (batch == 1 && keys.size(1) >= many_keys && suits_onednn(queries))
    return attend_by_products(queries[0], keys[0], values[0], heads).unsqueeze(0);
  // [batch, tokens, channels] -> [batch, heads, tokens, channels / heads], without a copy
  const auto by_head = [&](const at::Tensor& tokens) {
    return tokens.expand({batch, -1, -1}).unflatten(2, {heads, -1}).transpose(1, 2);
  };
  return at::scaled_dot_product_attention(by_head(queries), by_head(keys), by_head(values)).transpose(1, 2).flatten(2);
}

}  // namespace editgauge::aten
