#pragma once

#include <cstdint>
#include <vector>

#include "aten/placement.hpp"

namespace editgauge::sam2 {

/// Attention within the square windows of a grid of tokens in Morton order.
class Windows {
 public:
  /// With `pooled`, the queries come from a grid of half the side, in windows of half the side.
  Windows(std::int64_t grid_side, std::int64_t window_side, bool pooled, const aten::Placement& placement);

  /// The fewest consecutive tokens that can be attended to without the others.
  [[nodiscard]] std::int64_t independent_run() const { return independent_run_; }

  /// On [tokens, channels], with a quarter as many queries if they are pooled. The padding's key and value, of
  /// [channels], stand where a window overhangs the grid.
  [[nodiscard]] at::Tensor attend(const aten::AttentionInputs& tokens, const at::Tensor& padding_key,
                                  const at::Tensor& padding_value) const;

 private:
  std::shared_ptr<const aten::Operators> operators_;
  std::int64_t independent_run_;
  /// By their number of queries inside the grid: whole windows, those on an edge, and the corner. There are none if
  /// each window is a run of rows.
  std::vector<aten::WindowGroup> groups_;
};

}  // namespace editgauge::sam2
