#include "sam_common/two_way_transformer.hpp"

namespace editgauge::sam_common {
namespace {

constexpr double token_norm_epsilon = 1e-5;  // Unlike the rest of the model.
constexpr std::int64_t heads = 8;
constexpr std::int64_t depth = 2;

at::Tensor placed(const aten::Operators& operators, const at::Tensor& image, const at::Tensor& positions) {
  at::Tensor sum = operators.empty(image.sizes(), image);
  return at::add_out(sum, image, positions);
}

}  // namespace

ProjectedAttention::ProjectedAttention(const aten::Weights& weights, std::int64_t channels, std::int64_t inner_channels)
    : operators_(weights.placement().operators),
      query_(weights / "q_proj", channels, inner_channels),
      key_(weights / "k_proj", channels, inner_channels),
      value_(weights / "v_proj", channels, inner_channels),
      output_(weights / "o_proj", inner_channels, channels) {}

at::Tensor ProjectedAttention::operator()(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                                          const at::Tensor& residual) const {
  return output_(operators_->attend({query_(queries), key_(keys), value_(values), heads}), {.residual = residual});
}

TwoWayBlock::TwoWayBlock(const aten::Weights& weights, std::int64_t channels, bool is_first)
    : operators_(weights.placement().operators),
      is_first_(is_first),
      among_prompt_(weights / "self_attn", channels, channels),
      norm1_(weights / "layer_norm1", channels, token_norm_epsilon),
      prompt_to_image_(weights / "cross_attn_token_to_image", channels, channels / 2),
      norm2_(weights / "layer_norm2", channels, token_norm_epsilon),
      mlp_(weights / "mlp", channels, channels, aten::Activation::relu),
      norm3_(weights / "layer_norm3", channels, token_norm_epsilon),
      image_to_prompt_(weights / "cross_attn_image_to_token", channels, channels / 2),
      norm4_(weights / "layer_norm4", channels, token_norm_epsilon) {}

TwoSides TwoWayBlock::operator()(const TwoSides& input, const TwoSides& positions) const {
  // The first block's input is the prompt's positions themselves. It neither adds them again nor keeps a residual.
  const at::Tensor placed_prompt = is_first_ ? input.prompt : input.prompt + positions.prompt;
  at::Tensor prompt =
      norm1_(among_prompt_(placed_prompt, placed_prompt, input.prompt, is_first_ ? at::Tensor() : input.prompt));

  const at::Tensor placed_image = placed(*operators_, input.image, positions.image);
  prompt = norm2_(prompt_to_image_(prompt + positions.prompt, placed_image, input.image, prompt));
  prompt = norm3_(mlp_(prompt, {.residual = prompt}));
  return {prompt, norm4_(image_to_prompt_(placed_image, prompt + positions.prompt, prompt, input.image))};
}

TwoWayTransformer::TwoWayTransformer(const aten::Weights& weights, std::int64_t channels)
    : operators_(weights.placement().operators),
      prompt_to_image_(weights / "final_attn_token_to_image", channels, channels / 2),
      norm_(weights / "layer_norm_final_attn", channels, token_norm_epsilon) {
  for (std::int64_t i = 0; i < depth; ++i) blocks_.emplace_back(weights / "layers" / i, channels, i == 0);
}

TwoSides TwoWayTransformer::operator()(TwoSides sides, const at::Tensor& image_positions) const {
  const TwoSides positions{sides.prompt, image_positions};
  for (const TwoWayBlock& block : blocks_) sides = block(sides, positions);
  const at::Tensor placed_image = placed(*operators_, sides.image, positions.image);
  sides.prompt = norm_(prompt_to_image_(sides.prompt + positions.prompt, placed_image, sides.image, sides.prompt));
  return sides;
}

}  // namespace editgauge::sam_common
