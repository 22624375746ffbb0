#include "sam1/encoder.hpp"

#include "aten/morton.hpp"

namespace editgauge::sam1 {
namespace {

using sam_common::embedding_stride;

constexpr double norm_epsilon = 1e-6;

/// The neck's have no bias.
aten::Linear neck_convolution(const aten::Weights& weights, std::int64_t in, std::int64_t out, std::int64_t side) {
  const aten::Affine layer{weights.read("weight", {out, in, side, side}).permute({0, 2, 3, 1}).flatten(1),
                           at::zeros({out})};
  return {layer, weights.placement()};
}

/// [images, side, side, channels] -> [images * tokens, 3 * 3 * channels], each image's in Morton order
at::Tensor neighbourhoods(const at::Tensor& grids) {
  const at::Tensor padded = at::constant_pad_nd(grids, {0, 0, 1, 1, 1, 1});
  const at::Tensor overlapping = padded.unfold(1, 3, 1).unfold(2, 3, 1).permute({0, 1, 2, 4, 5, 3});
  return aten::in_morton_order(overlapping).reshape({-1, 9 * grids.size(3)});
}

}  // namespace

Block::Block(const aten::Weights& weights, const Architecture& architecture, std::int64_t window_side)
    : norm1_(weights / "layer_norm1", architecture.width, norm_epsilon),
      attention_(weights / "attn", architecture, window_side),
      projection_(weights / "attn.proj", architecture.width, architecture.width),
      norm2_(weights / "layer_norm2", architecture.width, norm_epsilon),
      mlp_(weights / "mlp", architecture.width, architecture.width, aten::Activation::gelu) {}

void Block::operator()(aten::Residual& tokens) const {
  tokens.add(projection_, attention_(tokens.normed(norm1_)));
  mlp_.add_to(tokens, norm2_);
}

Encoder::Encoder(const aten::Weights& weights, const Architecture& architecture)
    : grid_side_(architecture.grid_side),
      patches_(
          aten::Affine::from_convolution(weights / "patch_embed.projection", 3, architecture.width, embedding_stride),
          weights.placement()),
      positions_(weights.get("pos_embed", {1, grid_side_, grid_side_, architecture.width}).flatten(1, 2)),
      narrow_(neck_convolution(weights / "neck.conv1", architecture.width, architecture.channels, 1)),
      norm1_(weights / "neck.layer_norm1", architecture.channels, norm_epsilon),
      blend_(neck_convolution(weights / "neck.conv2", architecture.channels, architecture.channels, 3)),
      norm2_(weights / "neck.layer_norm2", architecture.channels, norm_epsilon) {
  for (const std::int64_t window_side : architecture.windows)
    blocks_.emplace_back(weights.of_blocks() / "layers" / std::ssize(blocks_), architecture, window_side);
}

sam_common::ImageFeatures Encoder::operator()(const at::Tensor& pixels) const {
  const std::int64_t images = pixels.size(0);
  // [images, y, row of the patch, x, its pixels' colours] -> [images, patches, all of a patch's]
  const at::Tensor patches = pixels.view({images, grid_side_, embedding_stride, grid_side_, -1})
                                 .transpose(2, 3)
                                 .reshape({images, grid_side_ * grid_side_, -1});
  aten::Residual tokens(patches_(patches, {.residual = positions_}));
  for (const Block& block : blocks_) block(tokens);
  const at::Tensor grids = norm1_(narrow_(tokens.sum())).unflatten(1, {grid_side_, grid_side_});
  return {norm2_(blend_(neighbourhoods(grids)))};
}

}  // namespace editgauge::sam1
