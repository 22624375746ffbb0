#include "sam2/windows.hpp"

#include <map>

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

}  // namespace

Windows::Windows(std::int64_t grid_side, std::int64_t window_side, bool pooled, const aten::Placement& placement)
    : operators_(placement.operators), independent_run_(window_side * window_side) {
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
      keys.resize(static_cast<std::size_t>(window_side * window_side), padding_row);

      auto& [all_queries, all_keys] = by_query_count[queries.size()];
      all_queries.insert(all_queries.end(), queries.begin(), queries.end());
      all_keys.insert(all_keys.end(), keys.begin(), keys.end());
    }
  }
  for (const auto& [count, rows] : by_query_count) {
    const auto table = [&](const Rows& numbers) {
      return at::tensor(numbers).view({static_cast<std::int64_t>(rows.first.size() / count), -1}).to(placement.device);
    };
    groups_.push_back({table(rows.first), table(rows.second)});
  }
}

at::Tensor Windows::attend(const aten::AttentionInputs& tokens, const at::Tensor& padding_key,
                           const at::Tensor& padding_value) const {
  // The batch is of windows, or else of whole images.
  const auto batched = [&](const at::Tensor& rows) {
    return rows.unflatten(0, {tokens.keys.size(0) / independent_run_, -1});
  };
  const aten::AttentionInputs inputs{batched(tokens.queries), batched(tokens.keys), batched(tokens.values),
                                     tokens.heads};
  if (groups_.empty()) return operators_->attend(inputs).flatten(0, 1);
  return operators_->attend_scattered(inputs, {groups_, padding_key, padding_value}).flatten(0, 1);
}

}  // namespace editgauge::sam2
