#pragma once

#include <opencv2/core/mat.hpp>

#include "aten/pixels.hpp"
#include "vit/block.hpp"

namespace editgauge::vit {

/// A vision transformer from its pixels to its last block.
class ImageTower {
 public:
  ImageTower(const aten::Weights& weights, const Architecture& architecture);

  /// From [images, side, side, 3] to [images, tokens, channels]. The patches come last.
  aten::Residual operator()(const at::Tensor& pixels) const { return through(blocks_, pixels); }

  /// In the same shape, with all heads side by side.
  [[nodiscard]] at::Tensor last_keys(const at::Tensor& pixels) const;

  [[nodiscard]] std::int64_t side() const { return architecture_.grid_side * architecture_.patch_side; }
  [[nodiscard]] aten::SquarePixels input(const aten::Placement& placement) const;
  [[nodiscard]] const aten::LayerNorm& last_norm() const { return last_norm_; }

 private:
  [[nodiscard]] aten::Residual through(std::span<const Block> blocks, const at::Tensor& pixels) const;

  Architecture architecture_;
  aten::Linear patches_;
  at::Tensor first_tokens_;  ///< the class token with its position, and the registers; undefined if it has neither
  at::Tensor positions_;     ///< the patches'; undefined if they are rotated instead
  std::optional<Rotation> rotation_;
  std::optional<aten::LayerNorm> first_norm_;
  std::vector<Block> blocks_;
  aten::LayerNorm last_norm_;
};

using TokenIds = std::vector<std::int64_t>;

/// A text transformer that sums a text up in its last token.
class TextTower {
 public:
  TextTower(const aten::Weights& weights, const Architecture& architecture, const aten::Affine& projection);

  /// [texts, channels], in fp32 on the CPU. Texts of one length go through together, so none is padded.
  at::Tensor operator()(std::span<const TokenIds> texts) const;

  [[nodiscard]] std::size_t most_tokens() const { return static_cast<std::size_t>(positions_.size(0)); }

 private:
  aten::Placement placement_;
  at::Tensor words_;  ///< on the CPU, since few of its rows are ever needed
  at::Tensor positions_;
  std::vector<Block> blocks_;
  aten::LayerNorm last_norm_;
  aten::Linear projection_;
};

/// Into the space that CLIP's towers share. Nothing if the checkpoint lacks it.
std::optional<aten::Affine> read_projection(const aten::Weights& layer, std::int64_t width);

/// Throws unless all are finite.
cv::Mat1f download(const at::Tensor& rows);

}  // namespace editgauge::vit
