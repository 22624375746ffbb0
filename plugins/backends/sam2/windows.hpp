#pragma once

#include <cstdint>
#include <vector>

#include "aten/aten.hpp"

namespace editgauge::sam2 {

/// Attention within the square windows of a grid of tokens in Morton order.
class Windows {
 public:
  /// With `pooled`, the queries come from a grid of half the side, in windows of half the side.
  Windows(std::int64_t grid_side, std::int64_t window_side, bool pooled, at::Device device);

  /// The fewest consecutive tokens that can be attended to without the others.
  [[nodiscard]] std::int64_t independent_run() const { return independent_run_; }

  /// `queries` are [tokens or tokens / 4, channels], as is the result. `keys_values` are [tokens, 2 * channels], and
  /// `padding` is one more row of them, for the places where a window overhangs the grid.
  [[nodiscard]] at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys_values, const at::Tensor& padding,
                                  std::int64_t heads) const;

 private:
  /// The windows that have one number of queries inside the grid: whole ones, those on an edge, or the corner.
  struct Group {
    at::Tensor queries;  ///< [windows * queries in each], as row numbers
    at::Tensor keys;     ///< [windows * keys in each]; the padding's number follows the last token's
  };

  std::int64_t keys_per_window_;
  std::int64_t independent_run_;
  std::vector<Group> groups_;  ///< none if each window is a run of rows
};

}  // namespace editgauge::sam2
