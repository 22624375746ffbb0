#include "aten/operators.hpp"

#include <ATen/ops/silu.h>

#include <algorithm>
#include <cmath>

namespace editgauge::aten {

at::Tensor Operators::activated(at::Tensor tokens, Activation activation) {
  if (activation == Activation::gelu) at::gelu_(tokens);
  if (activation == Activation::relu) tokens.relu_();
  if (activation == Activation::silu) at::silu_(tokens);
  if (activation == Activation::quick_gelu) tokens.mul_((1.702 * tokens).sigmoid_());
  if (activation == Activation::tanh_gelu) at::gelu_(tokens, "tanh");
  return tokens;
}

at::Tensor Operators::empty(at::IntArrayRef sizes, const at::Tensor& like) const {
  return at::empty(sizes, like.options());
}

at::Tensor Operators::product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                              const Epilogue& epilogue) const {
  // With a bias, LibTorch calls cuBLASLt, and there it lets the process's TF32 setting override this thread's.
  const at::Tensor result = tokens.is_cuda() && tokens.scalar_type() == at::kFloat
                                ? at::linear(tokens, packed).add_(bias)
                                : at::linear(tokens, packed, bias);
  if (epilogue.residual.defined()) result.add_(epilogue.residual);
  return activated(result, epilogue.activation);
}

at::Tensor Operators::norm(const at::Tensor& tokens, const NormWeights& weights, Activation activation) const {
  return activated(at::layer_norm(tokens, weights.weight.sizes(), weights.weight, weights.bias, weights.epsilon),
                   activation);
}

at::Tensor Operators::add_and_norm(at::Tensor& sum, const at::Tensor& addend, const NormWeights& weights) const {
  return norm(sum.add_(addend), weights, Activation::none);
}

Tensors Operators::split_heads(const AttentionInputs& inputs) {
  const std::int64_t batch = std::max(inputs.queries.size(0), inputs.keys.size(0));
  Tensors parts{inputs.queries, inputs.keys, inputs.values};
  for (at::Tensor& part : parts) part = part.expand({batch, -1, -1}).unflatten(2, {inputs.heads, -1}).transpose(1, 2);
  return parts;
}

at::Tensor Operators::attend(const AttentionInputs& inputs) const {
  const Tensors parts = split_heads(inputs);
  return join_heads(at::scaled_dot_product_attention(parts[0], parts[1], parts[2]));
}

at::Tensor Operators::attend_causally(const AttentionInputs& inputs) const {
  const Tensors parts = split_heads(inputs);
  return join_heads(at::scaled_dot_product_attention(parts[0], parts[1], parts[2], {}, 0, true));
}

at::Tensor Operators::attend_scattered(const AttentionInputs& inputs, const ScatteredWindows& windows) const {
  const std::int64_t batch = inputs.queries.size(0);
  const at::Tensor keys = at::cat({inputs.keys, windows.spare_key.expand({batch, 1, -1})}, 1);
  const at::Tensor values = at::cat({inputs.values, windows.spare_value.expand({batch, 1, -1})}, 1);
  // -> [batch * windows, tokens in each, channels]
  const auto gathered = [](const at::Tensor& tokens, const at::Tensor& rows) {
    return tokens.index_select(1, rows.flatten()).view({-1, rows.size(1), tokens.size(2)});
  };

  at::Tensor result = empty(inputs.queries.sizes(), inputs.queries);
  for (const WindowGroup& group : windows.groups) {
    const at::Tensor attended = attend({gathered(inputs.queries, group.queries), gathered(keys, group.keys),
                                        gathered(values, group.keys), inputs.heads});
    result.index_copy_(1, group.queries.flatten(), attended.reshape({batch, -1, result.size(2)}));
  }
  return result;
}

at::Tensor Operators::attend_on_grid(const AttentionInputs& inputs, const at::Tensor& bias) const {
  // The bias becomes further channels of the queries, which meet a 1 for the key's row and a 1 for its column. That way
  // the fused kernels take it, and nothing holds a score for every query and key.
  const std::int64_t heads = inputs.heads;
  const std::int64_t width = inputs.queries.size(2) / heads;
  const std::int64_t side = bias.size(2) / heads / 2;
  const std::int64_t wider = (width + 2 * side + 7) / 8 * 8;
  const auto widened = [&](const at::Tensor& tokens) {
    return at::constant_pad_nd(tokens.unflatten(2, {heads, width}), {0, wider - width});
  };
  const at::Tensor queries = widened(inputs.queries);
  queries.narrow(3, width, 2 * side).copy_(bias.unflatten(2, {heads, -1}));
  const at::Tensor keys = widened(inputs.keys);
  const at::Tensor marks = keys.narrow(3, width, 2 * side).unflatten(1, {side, side});
  marks.narrow(4, 0, side).diagonal(0, 1, 4).fill_(std::sqrt(width));
  marks.narrow(4, side, side).diagonal(0, 2, 4).fill_(std::sqrt(width));
  // The scores will be divided by the root of the new width, where that of the old one is wanted.
  queries.mul_(std::sqrt(static_cast<double>(wider) / static_cast<double>(width)));

  const at::Tensor attended = attend({queries.flatten(2), keys.flatten(2), widened(inputs.values).flatten(2), heads});
  return attended.unflatten(2, {heads, wider}).narrow(3, 0, width).flatten(2);
}

}  // namespace editgauge::aten
