#include "sam1/attention.hpp"

namespace editgauge::sam1 {
namespace {

/// The checkpoint lists them by the query's place less the key's. Flipped, a query's keys follow each other.
aten::Affine read_offsets(const aten::Weights& weights, std::int64_t head_width, std::int64_t side) {
  const auto read = [&](const char* name) { return weights.read(name, {2 * side - 1, head_width}).flip(0); };
  const at::Tensor both = at::cat({read("rel_pos_h"), read("rel_pos_w")});
  return {both, at::zeros({both.size(0)})};
}

}  // namespace

WindowAttention::WindowAttention(const aten::Weights& weights, const Architecture& architecture,
                                 std::int64_t window_side)
    : operators_(weights.placement().operators),
      heads_(architecture.width / architecture.head_width),
      grid_side_(architecture.grid_side),
      window_side_(window_side),
      qkv_(weights / "qkv", architecture.width, 3 * architecture.width),
      by_offset_(read_offsets(weights, architecture.head_width, window_side), weights.placement()) {
  const std::int64_t tokens = grid_side_ * grid_side_;
  const std::int64_t across = (grid_side_ + window_side - 1) / window_side;
  const std::int64_t overhang = across * window_side - grid_side_;
  const at::Tensor grid = at::arange(tokens, at::kLong).view({grid_side_, grid_side_});
  const at::Tensor rows = at::constant_pad_nd(grid, {0, overhang, 0, overhang}, tokens)
                              .view({across, window_side, across, window_side})
                              .transpose(1, 2)
                              .flatten();
  into_windows_ = rows.to(weights.placement().device);
  out_of_windows_ = rows.argsort().narrow(0, 0, tokens).to(weights.placement().device);
}

at::Tensor WindowAttention::bias_of(const at::Tensor& queries) const {
  const std::int64_t side = window_side_;
  // [windows, y, x, heads, offsets]
  const at::Tensor all = by_offset_(queries.unflatten(2, {heads_, -1})).unflatten(1, {side, side});
  // Of its offsets, a query needs `side` in a row. They start one earlier with each step along the axis.
  const auto along = [&](std::size_t axis, std::int64_t first_offset) {
    std::vector<std::int64_t> strides = all.strides().vec();
    --strides[axis];
    return all.as_strided({all.size(0), side, side, heads_, side}, strides,
                          all.storage_offset() + first_offset + side - 1);
  };
  at::Tensor bias = operators_->empty({all.size(0), side, side, heads_, 2 * side}, all);
  return at::cat_out(bias, {along(1, 0), along(2, 2 * side - 1)}, 4).view({all.size(0), side * side, -1});
}

at::Tensor WindowAttention::attend(const at::Tensor& qkv) const {
  const aten::Tensors parts = qkv.chunk(3, 2);
  return operators_->attend_on_grid({parts[0], parts[1], parts[2], heads_}, bias_of(parts[0]));
}

at::Tensor WindowAttention::operator()(const at::Tensor& tokens) const {
  if (window_side_ == grid_side_) return attend(qkv_(tokens));
  const std::int64_t images = tokens.size(0);
  const std::int64_t width = tokens.size(2);
  // The model was trained with its padding unmasked, so the padding is attended to.
  const at::Tensor windows = at::constant_pad_nd(tokens, {0, 0, 0, 1}).index_select(1, into_windows_);
  const at::Tensor attended = attend(qkv_(windows.view({-1, window_side_ * window_side_, width})));
  return attended.reshape({images, -1, width}).index_select(1, out_of_windows_);
}

}  // namespace editgauge::sam1
