#pragma once

#include <cstdint>
#include <editgauge/segmenter.hpp>
#include <span>
#include <vector>

#include "aten/layers.hpp"
#include "aten/morton.hpp"
#include "sam_common/design.hpp"

namespace editgauge::sam_common {

/// Prompts of one form can share a batch. Padding one to another's length would change its answer.
struct PromptForm {
  PromptForm(const Prompt& prompt, const Design& design);

  std::int64_t tokens;
  bool has_logits;

  friend auto operator<=>(const PromptForm&, const PromptForm&) = default;
};

using PromptBatch = std::span<const Prompt* const>;

/// Prompts of one form, as numbers.
struct PromptTensors {
  at::Tensor points;  ///< [prompts, tokens, 2], from 0 to 1
  at::Tensor labels;  ///< [prompts, tokens]
  at::Tensor logits;  ///< [prompts, side * side] row by row, or [prompts, 0]
};

class PromptEncoder {
 public:
  PromptEncoder(const aten::Weights& model, const Design& design);

  /// On the device.
  [[nodiscard]] PromptTensors upload(PromptBatch prompts, cv::Size image) const;

  /// Corners and clicks: [prompts, tokens, channels].
  [[nodiscard]] at::Tensor sparse(const PromptTensors& prompts) const;

  /// Earlier logits: [prompts, grid tokens, channels]. Without any, [1, 1, channels] serves all.
  [[nodiscard]] at::Tensor dense(const PromptTensors& prompts) const;

  /// Of the grid's cells: [1, grid tokens, channels].
  [[nodiscard]] const at::Tensor& grid_positions() const { return grid_positions_; }

 private:
  /// [..., 2] of x and y from 0 to 1 -> [..., channels], in fp32.
  [[nodiscard]] at::Tensor encode_positions(const at::Tensor& points) const;

  aten::Placement placement_;
  Design design_;
  at::Tensor frequencies_;
  at::Tensor labels_;  ///< a row for each kind of token
  at::Tensor grid_positions_;
  at::Tensor no_mask_;
  aten::MortonOrder logits_order_;
  aten::Linear halve_once_;
  aten::LayerNorm norm_once_;
  aten::Linear halve_twice_;
  aten::LayerNorm norm_twice_;
  aten::Linear widen_;
};

}  // namespace editgauge::sam_common
