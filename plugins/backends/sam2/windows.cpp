#include "sam2/windows.hpp"

#include <map>

#include "aten/layers.hpp"
#include "aten/morton.hpp"

namespace editgauge::sam2 {
namespace {

using Rows = std::vector<std::int64_t>;

/// The rows of one window's tokens that are inside the grid.
Rows rows_of_window(std::int64_t column, std::int64_t row, std::int64_t window_side, std::int64_t grid_side) {
  Rows rows;
  for (std::int64_t y = row * window_side; y < std::min((row + 1) * window_side, grid_side); ++y) {
    for (std::int64_t x = column * window_side; x < std::min((column + 1) * window_side, grid_side); ++x) {
      rows.push_back(aten::morton_index(x, y));
    }
  }
  return rows;
}

/// Each window's tokens follow each other, in all three.
at::Tensor attend_in_runs(const at::Tensor& queries, const at::Tensor& keys_values, std::int64_t keys_per_window,
                          std::int64_t heads) {
  const std::int64_t windows = keys_values.size(0) / keys_per_window;
  const auto halves = keys_values.unflatten(0, {windows, -1}).chunk(2, -1);  // [windows, keys, channels] each
  return aten::attend(queries.unflatten(0, {windows, -1}), halves[0], halves[1], heads).flatten(0, 1);
}

}  // namespace

Windows::Windows(std::int64_t grid_side, std::int64_t window_side, bool pooled, at::Device device)
    : keys_per_window_(window_side * window_side), independent_run_(keys_per_window_) {
  if (grid_side % window_side == 0) return;
  independent_run_ = grid_side * grid_side;

  const std::int64_t shrink = pooled ? 2 : 1;
  const std::int64_t padding_row = grid_side * grid_side;
  std::map<std::size_t, std::pair<Rows, Rows>> by_query_count;
  for (std::int64_t row = 0; row * window_side < grid_side; ++row) {
    for (std::int64_t column = 0; column * window_side < grid_side; ++column) {
      const Rows queries = rows_of_window(column, row, window_side / shrink, grid_side / shrink);
      // The model was trained with its padding unmasked, so the padding is attended to. It asks nothing itself.
      Rows keys = rows_of_window(column, row, window_side, grid_side);
      keys.resize(static_cast<std::size_t>(keys_per_window_), padding_row);

      auto& [all_queries, all_keys] = by_query_count[queries.size()];
      all_queries.insert(all_queries.end(), queries.begin(), queries.end());
      all_keys.insert(all_keys.end(), keys.begin(), keys.end());
    }
  }
  for (const auto& [count, rows] : by_query_count) {
    groups_.push_back({at::tensor(rows.first).to(device), at::tensor(rows.second).to(device)});
  }
}

at::Tensor Windows::attend(const at::Tensor& queries, const at::Tensor& keys_values, const at::Tensor& padding,
                           std::int64_t heads) const {
  if (groups_.empty()) return attend_in_runs(queries, keys_values, keys_per_window_, heads);

  const at::Tensor padded = at::cat({keys_values, padding.unsqueeze(0)});
  at::Tensor attended = at::empty(queries.sizes(), queries.options());
  for (const Group& group : groups_) {
    attended.index_copy_(0, group.queries,
                         attend_in_runs(queries.index_select(0, group.queries), padded.index_select(0, group.keys),
                                        keys_per_window_, heads));
  }
  return attended;
}

}  // namespace editgauge::sam2
