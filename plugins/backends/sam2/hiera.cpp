#include "sam2/hiera.hpp"

#include <algorithm>

#include "aten/morton.hpp"

namespace editgauge::sam2 {
namespace {

constexpr double norm_epsilon = 1e-6;

/// The early stages are bound by memory. On this many tokens, a block's intermediate results stay in a core's cache.
constexpr std::int64_t cache_sized_run = 256;

}  // namespace

HieraBlock::HieraBlock(const aten::Weights& weights, const BlockShape& shape)
    : placement_(weights.placement()),
      shape_(shape),
      norm1_(weights / "layer_norm1", shape.width_in, norm_epsilon),
      qkv_(weights / "attn.qkv", shape.width_in, 3 * shape.width),
      projection_(weights / "attn.proj", shape.width, shape.width),
      norm2_(weights / "layer_norm2", shape.width, norm_epsilon),
      mlp_(weights / "mlp", shape.width, shape.width, aten::Activation::gelu),
      windows_(shape.grid_side, shape.window_side, shape.width != shape.width_in, weights.placement()) {
  if (shape.width != shape.width_in) widen_.emplace(weights / "proj", shape.width_in, shape.width);
}

aten::Residual HieraBlock::operator()(aten::Residual tokens) const {
  if (!placement_.device.is_cpu()) return forward_run(std::move(tokens));
  const at::Tensor& all = tokens.sum();
  const auto forward = [&](aten::Run run) { return at::Tensor(forward_run(aten::Residual(run.of(all))).sum()); };
  return aten::Residual(
      aten::in_runs(*placement_.operators, all, std::max(cache_sized_run, windows_.independent_run()), forward));
}

aten::Residual HieraBlock::forward_run(aten::Residual tokens) const {
  const at::Tensor normed = tokens.normed(norm1_);
  std::vector<at::Tensor> qkv = qkv_(normed).chunk(3, 1);
  if (widen_) {
    qkv[0] = aten::max_pool(qkv[0]);
    tokens = aten::Residual(aten::max_pool((*widen_)(normed)));
  }
  // Padding is zeros after the norm, so its keys and values are just the bias.
  const std::vector<at::Tensor> padding = qkv_.bias().chunk(3);
  tokens.add(projection_, windows_.attend({qkv[0], qkv[1], qkv[2], shape_.heads}, padding[1], padding[2]));
  qkv.clear();
  mlp_.add_to(tokens, norm2_);
  return tokens;
}

Hiera::Hiera(const aten::Weights& weights, const Architecture& architecture) : patches_(weights, architecture) {
  BlockShape shape{
      .width = architecture.width, .heads = architecture.heads, .grid_side = architecture.image_size / patch_stride};
  std::int64_t index = 0;
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    for (std::int64_t in_stage = 0; in_stage < architecture.blocks.at(stage); ++in_stage, ++index) {
      // A block that pools still has the windows of the stage before.
      const bool pools = stage > 0 && in_stage == 0;
      const bool is_global = std::ranges::count(architecture.global_blocks, index) > 0;
      shape.width_in = shape.width;
      shape.width = architecture.width << stage;
      shape.heads = architecture.heads << stage;
      shape.window_side = is_global ? shape.grid_side : architecture.windows.at(pools ? stage - 1 : stage);
      stages_.at(stage).emplace_back(weights.of_blocks() / "blocks" / index, shape);
      if (pools) shape.grid_side /= 2;
    }
  }
}

StageOutputs Hiera::operator()(const at::Tensor& pixels) const {
  aten::Residual tokens(patches_(pixels));
  StageOutputs outputs;
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    for (const HieraBlock& block : stages_.at(stage)) tokens = block(std::move(tokens));
    outputs.at(stage) = tokens.sum();
  }
  return outputs;
}

}  // namespace editgauge::sam2
