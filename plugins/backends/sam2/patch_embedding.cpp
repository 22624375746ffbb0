#include "sam2/patch_embedding.hpp"

#include "aten/morton.hpp"

namespace editgauge::sam2 {
namespace {

constexpr std::int64_t patch_side = 7;
constexpr std::int64_t margin = patch_side / 2;

/// A patch's rows are taken with an eighth pixel, which has no weight. A GPU's fast products need multiples of 8.
constexpr std::int64_t patch_row = (patch_side + 1) * 3;

aten::Affine read_projection(const aten::Weights& weights, std::int64_t width) {
  const aten::Affine exact = aten::Affine::from_convolution(weights, 3, width, patch_side);
  return {at::constant_pad_nd(exact.weight.unflatten(1, {patch_side, -1}), {0, 3}).flatten(1), exact.bias};
}

/// [1, tokens, width]: a coarse background stretched over the grid, plus a pattern repeated in every window.
at::Tensor read_positions(const aten::Weights& weights, const Architecture& architecture) {
  const std::int64_t side = architecture.image_size / patch_stride;
  const std::int64_t window = architecture.windows[0];
  const std::int64_t width = architecture.width;
  const at::Tensor background = weights.read("pos_embed", {1, width, aten::any_length, aten::any_length});
  const at::Tensor pattern = weights.read("pos_embed_window", {1, width, window, window});
  const at::Tensor grid = at::upsample_bicubic2d(background, {side, side}, false).permute({0, 2, 3, 1});
  // In Morton order, every window is a run of rows.
  const at::Tensor windows = aten::in_morton_order(grid).reshape({-1, window * window, width});
  return windows.add_(aten::in_morton_order(pattern.permute({0, 2, 3, 1})).reshape({-1, width})).view({1, -1, width});
}

}  // namespace

PatchEmbedding::PatchEmbedding(const aten::Weights& trunk, const Architecture& architecture)
    : operators_(trunk.placement().operators),
      projection_(read_projection(trunk / "patch_embed.projection", architecture.width), trunk.placement()),
      positions_(trunk.placement().place(read_positions(trunk, architecture))) {}

at::Tensor PatchEmbedding::operator()(const at::Tensor& pixels) const {
  const std::int64_t images = pixels.size(0);
  const std::int64_t side = pixels.size(1);
  const at::Tensor padded = operators_->empty({images, side + 2 * margin, side + 2 * margin, 3}, pixels).zero_();
  padded.narrow(1, margin, side).narrow(2, margin, side).copy_(pixels);

  // [images, y, x, row of the patch, its pixels' colours], overlapping
  const std::int64_t row = padded.stride(1);
  const at::Tensor patches =
      aten::in_morton_order(padded.as_strided({images, side / patch_stride, side / patch_stride, patch_side, patch_row},
                                              {padded.stride(0), patch_stride * row, patch_stride * 3, row, 1}));
  const at::Tensor tokens = operators_->empty(patches.sizes(), patches).copy_(patches);
  return projection_(tokens.view({images, -1, patch_side * patch_row}), {.residual = positions_}).flatten(0, 1);
}

}  // namespace editgauge::sam2
