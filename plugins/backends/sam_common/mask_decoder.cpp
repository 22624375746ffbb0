#include "sam_common/mask_decoder.hpp"

#include "aten/morton.hpp"

namespace editgauge::sam_common {
namespace {

constexpr double norm_epsilon = 1e-6;

at::Tensor read_output_tokens(const aten::Weights& weights, const Design& design) {
  aten::Tensors tokens;
  if (!design.is_first()) tokens.push_back(weights.get("obj_score_token.weight", {1, design.channels}));
  tokens.push_back(weights.get("iou_token.weight", {1, design.channels}));
  tokens.push_back(weights.get("mask_tokens.weight", {mask_count, design.channels}));
  return at::cat(tokens);
}

/// A 2x2 transposed convolution of stride 2, as a layer that gives each token's four children side by side.
aten::Linear doubling(const aten::Weights& weights, std::int64_t in, std::int64_t out) {
  // [in, out, y, x] -> [(y, x, out), in]
  const aten::Affine layer{weights.read("weight", {in, out, 2, 2}).permute({2, 3, 1, 0}).flatten(0, 2),
                           weights.read("bias", {out}).repeat({4})};
  return {layer, weights.placement()};
}

/// [prompts, tokens, in] -> [prompts, 4 * tokens, out], plus the image's own features of that level if it has them.
at::Tensor double_with(const aten::Linear& layer, const at::Tensor& tokens, const ImageFeatures& image,
                       std::size_t level, aten::Activation activation) {
  const at::Tensor features = level < image.size() ? image[level].view({1, tokens.size(1), -1}) : at::Tensor();
  return layer(tokens, {activation, features}).view({tokens.size(0), 4 * tokens.size(1), -1});
}

}  // namespace

MaskDecoder::MaskDecoder(const aten::Weights& weights, const Design& design)
    : operators_(weights.placement().operators),
      design_(design),
      output_tokens_(read_output_tokens(weights, design)),
      transformer_(weights / "transformer", design.channels),
      double_once_(doubling(weights / "upscale_conv1", design.channels, design.channels / 4)),
      norm_(weights / "upscale_layer_norm", design.channels / 4, norm_epsilon),
      double_twice_(doubling(weights / "upscale_conv2", design.channels / 4, design.channels / 8)),
      // Near-ties among the candidates are common, and half precision would make real ties of them.
      score_head_(weights.in_float32() / "iou_prediction_head", design.channels, mask_count, aten::Activation::relu, 1),
      to_rows_(aten::MortonOrder(design.image_size / logits_stride, weights.placement().device).to_rows) {
  for (std::int64_t i = 0; i < mask_count; ++i) {
    mask_heads_.emplace_back(weights / "output_hypernetworks_mlps" / i, design.channels, design.channels / 8,
                             aten::Activation::relu, 1);
  }
}

DecodedMasks MaskDecoder::operator()(const ImageFeatures& image, const at::Tensor& sparse, const at::Tensor& dense,
                                     const at::Tensor& grid_positions) const {
  const at::Tensor tokens = at::cat({output_tokens_.expand({sparse.size(0), -1, -1}), sparse}, 1);
  const TwoSides mixed = transformer_({.prompt = tokens, .image = image.front() + dense}, grid_positions);
  const std::int64_t first_mask_token = output_tokens_.size(0) - mask_count;

  // Each mask's token becomes a linear classifier of pixels.
  std::vector<at::Tensor> heads;
  for (const aten::Mlp& head : mask_heads_)
    heads.push_back(head(mixed.prompt.select(1, first_mask_token + std::ssize(heads))));
  const at::Tensor classifiers = at::stack(heads, 1);

  const auto logits_of = [&](aten::Run prompts) {
    using enum aten::Activation;
    at::Tensor pixels = norm_(double_with(double_once_, prompts.of(mixed.image), image, 1, none), gelu);
    pixels = double_with(double_twice_, pixels, image, 2, gelu);  // [prompts, side * side, channels / 8]
    return prompts.of(classifiers)
        .matmul(pixels.transpose(1, 2))
        .flatten(0, 1)
        .index_select(1, to_rows_)
        .unflatten(0, {-1, mask_count});
  };
  const at::Tensor scores = score_head_(mixed.prompt.select(1, first_mask_token - 1).to(at::kFloat));
  // A CPU takes one prompt after another, whose pixels then stay in its cache.
  const std::int64_t at_a_time = tokens.is_cpu() ? 1 : tokens.size(0);
  aten::Tensors logits;
  for (std::int64_t first = 0; first < tokens.size(0); first += at_a_time)
    logits.push_back(logits_of({first, at_a_time}));
  return {.logits = at::cat(logits), .scores = design_.is_first() ? scores : scores.sigmoid()};
}

}  // namespace editgauge::sam_common
