#pragma once

#include "aten/layers.hpp"
#include "sam1/architecture.hpp"

namespace editgauge::sam1 {

/// Attention within square windows, in which a score also depends on how many rows and how many columns lie between
/// the query and the key (Li et al. 2022).
class WindowAttention {
 public:
  WindowAttention(const aten::Weights& weights, const Architecture& architecture, std::int64_t window_side);

  /// On [images, tokens, width], row by row. The output's projection is left to the caller.
  at::Tensor operator()(const at::Tensor& tokens) const;

 private:
  /// These have a window for each item of the batch.
  [[nodiscard]] at::Tensor attend(const at::Tensor& qkv) const;
  [[nodiscard]] at::Tensor bias_of(const at::Tensor& queries) const;

  std::shared_ptr<const aten::Operators> operators_;
  std::int64_t heads_;
  std::int64_t grid_side_;
  std::int64_t window_side_;
  aten::Linear qkv_;
  aten::Linear by_offset_;   ///< from a head's query to its bias for each offset in rows, then in columns
  at::Tensor into_windows_;  ///< the row of each token of each window; the padding has the one after the last
  at::Tensor out_of_windows_;
};

}  // namespace editgauge::sam1
