#include "sam2/hiera.hpp"

#include <algorithm>

#include "aten/morton.hpp"

namespace editgauge::sam2 {
namespace {

constexpr double norm_epsilon = 1e-6;
constexpr std::int64_t patch_side = 7;

/// The early stages are bound by memory. On this many tokens, a block's intermediate results stay in a CPU's cache.
constexpr std::int64_t cache_sized_run = 4096;

/// [tokens, width], row by row: a coarse background stretched over the grid, plus a pattern repeated in every window.
at::Tensor position_embedding(const aten::Weights& weights, const Architecture& architecture) {
  const std::int64_t side = architecture.image_size / patch_stride;
  const std::int64_t window = architecture.windows[0];
  const at::Tensor background = weights.read("pos_embed", {1, architecture.width, aten::any_length, aten::any_length});
  const at::Tensor pattern = weights.read("pos_embed_window", {1, architecture.width, window, window});
  const at::Tensor sum =
      at::upsample_bicubic2d(background, {side, side}, false) + pattern.tile({side / window, side / window});
  return sum.permute({0, 2, 3, 1}).flatten(0, 2);
}

}  // namespace

HieraBlock::HieraBlock(const aten::Weights& weights, const BlockShape& shape)
    : shape_(shape),
      norm1_(weights / "layer_norm1", shape.width_in, norm_epsilon),
      qkv_(aten::Linear::load(weights / "attn.qkv", shape.width_in, 3 * shape.width)),
      projection_(aten::Linear::load(weights / "attn.proj", shape.width, shape.width)),
      norm2_(weights / "layer_norm2", shape.width, norm_epsilon),
      mlp_(weights / "mlp", shape.width, shape.width, aten::Activation::gelu),
      windows_(shape.grid_side, shape.window_side, shape.width != shape.width_in, weights.placement().device) {
  if (shape.width != shape.width_in) widen_ = aten::Linear::load(weights / "proj", shape.width_in, shape.width);
}

at::Tensor HieraBlock::operator()(const at::Tensor& tokens) const {
  const std::int64_t run = std::max(cache_sized_run, windows_.independent_run());
  if (!tokens.is_cpu() || tokens.size(0) <= run) return forward_run(tokens);
  std::vector<at::Tensor> runs = tokens.split(run);
  for (at::Tensor& part : runs) part = forward_run(part);
  return at::cat(runs);
}

at::Tensor HieraBlock::forward_run(const at::Tensor& tokens) const {
  const at::Tensor normed = norm1_(tokens);
  const at::Tensor qkv = qkv_(normed);
  const at::Tensor queries = qkv.slice(1, 0, shape_.width);
  // Padding is zeros after the norm, so its keys and values are just the bias.
  const at::Tensor attended = windows_.attend(widen_ ? aten::max_pool(queries) : queries, qkv.slice(1, shape_.width),
                                              qkv_.bias.slice(0, shape_.width), shape_.heads);
  const at::Tensor mixed = projection_(attended).add_(widen_ ? aten::max_pool((*widen_)(normed)) : tokens);
  return mixed.add_(mlp_(norm2_(mixed)));
}

Hiera::Hiera(const aten::Weights& weights, const Architecture& architecture) {
  const aten::Placement& placement = weights.placement();
  const aten::Weights patches = weights / "patch_embed.projection";
  BlockShape shape{
      .width = architecture.width, .heads = architecture.heads, .grid_side = architecture.image_size / patch_stride};

  patch_kernel_ =
      patches.get("weight", {shape.width, 3, patch_side, patch_side}).contiguous(at::MemoryFormat::ChannelsLast);
  to_morton_ = aten::MortonOrder(shape.grid_side, placement.device).from_rows;
  positions_ = placement.place(position_embedding(weights, architecture) + patches.read("bias", {shape.width}))
                   .index_select(0, to_morton_);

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
      stages_.at(stage).emplace_back(weights / "blocks" / index, shape);
      if (pools) shape.grid_side /= 2;
    }
  }
}

StageOutputs Hiera::operator()(const at::Tensor& pixels) const {
  // [1, width, side, side] -> [tokens, width]
  at::Tensor tokens =
      at::conv2d(pixels, patch_kernel_, {}, patch_stride, patch_side / 2).permute({0, 2, 3, 1}).flatten(0, 2);
  tokens = tokens.index_select(0, to_morton_).add_(positions_);

  StageOutputs outputs;
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    for (const HieraBlock& block : stages_.at(stage)) tokens = block(tokens);
    outputs.at(stage) = tokens;
  }
  return outputs;
}

}  // namespace editgauge::sam2
