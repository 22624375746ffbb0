#include "sam_common/prompt_encoder.hpp"

#include <numbers>

namespace editgauge::sam_common {
namespace {

using aten::Linear;

constexpr double mask_norm_epsilon = 1e-6;
constexpr double logit_limit = 32;
constexpr std::int64_t mask_channels = 16;

/// The rows of the label table.
enum class Label : std::uint8_t { negative_click, positive_click, top_left, bottom_right, padding };

std::vector<std::pair<Point, Label>> tokens_of(const Prompt& prompt, const Design& design) {
  std::vector<std::pair<Point, Label>> tokens;
  if (prompt.box) {
    tokens.push_back({{prompt.box->x1, prompt.box->y1}, Label::top_left});
    tokens.push_back({{prompt.box->x2, prompt.box->y2}, Label::bottom_right});
  }
  for (const auto& [point, positive] : prompt.clicks)
    tokens.emplace_back(point, positive ? Label::positive_click : Label::negative_click);
  // Points get one of padding. SAM 2 passes a box as two points, and in SAM 1 it takes the padding's place.
  if (!tokens.empty() && !(design.is_first() && prompt.box)) tokens.push_back({{}, Label::padding});
  return tokens;
}

at::Tensor read_labels(const aten::Weights& weights, std::int64_t channels) {
  std::vector<at::Tensor> rows;
  if (weights.has("point_embeddings.0.weight")) {  // Only the Hub's SAM 2 has the four in one tensor.
    for (std::int64_t i = 0; i < 4; ++i)
      rows.push_back((weights / "point_embeddings" / i).get("weight", {1, channels}));
  } else {
    rows.push_back(weights.get("point_embed.weight", {4, channels}));
  }
  rows.push_back(weights.get("not_a_point_embed.weight", {1, channels}));
  return at::cat(rows);
}

at::Tensor read_frequencies(const aten::Weights& model, std::int64_t channels) {
  // The Hub's files have it under either name, or both.
  constexpr const char* usual = "prompt_encoder.shared_embedding.positional_embedding";
  return model.get(model.has(usual) ? usual : "shared_image_embedding.positional_embedding", {2, channels / 2});
}

Linear mask_convolution(const aten::Weights& model, const std::string& name, std::int64_t in, std::int64_t out,
                        std::int64_t side) {
  return {aten::Affine::from_convolution(model / "prompt_encoder.mask_embed" / name, in, out, side), model.placement()};
}

}  // namespace

PromptForm::PromptForm(const Prompt& prompt, const Design& design)
    : tokens(std::ssize(tokens_of(prompt, design))), has_logits(!prompt.earlier_logits.empty()) {}

PromptEncoder::PromptEncoder(const aten::Weights& model, const Design& design)
    : placement_(model.placement()),
      design_(design),
      frequencies_(read_frequencies(model.in_float32(), design.channels)),
      labels_(read_labels(model.in_float32() / "prompt_encoder", design.channels)),
      no_mask_(model.get("prompt_encoder.no_mask_embed.weight", {1, design.channels}).unsqueeze(0)),
      logits_order_(design.image_size / logits_stride, placement_.device),
      halve_once_(mask_convolution(model, "conv1", 1, mask_channels / 4, 2)),
      norm_once_(model / "prompt_encoder.mask_embed.layer_norm1", mask_channels / 4, mask_norm_epsilon),
      halve_twice_(mask_convolution(model, "conv2", mask_channels / 4, mask_channels, 2)),
      norm_twice_(model / "prompt_encoder.mask_embed.layer_norm2", mask_channels, mask_norm_epsilon),
      widen_(mask_convolution(model, "conv3", mask_channels, design.channels, 1)) {
  const std::int64_t side = design.image_size / embedding_stride;
  const at::Tensor centres = (at::arange(side, frequencies_.options()) + 0.5) / side;
  const at::Tensor cells = at::stack({centres.repeat({side}), centres.repeat_interleave(side)}, 1);  // row by row
  grid_positions_ =
      placement_.place(encode_positions(cells.index_select(0, aten::MortonOrder(side, placement_.device).from_rows)))
          .unsqueeze(0);
}

at::Tensor PromptEncoder::encode_positions(const at::Tensor& points) const {
  // The last digit of a matrix product from MKL would depend on the number of threads.
  const aten::Tensors axes = (2 * points - 1).chunk(2, 1);
  const at::Tensor phases = (axes[0] * frequencies_[0] + axes[1] * frequencies_[1]) * (2 * std::numbers::pi);
  return at::cat({phases.sin(), phases.cos()}, -1);
}

PromptTensors PromptEncoder::upload(PromptBatch prompts, cv::Size image) const {
  // The half pixel is one of the model's input, not of the image.
  const auto to_unit = [&](double position, int length, int shown_length) {
    const float in_input = static_cast<float>(position) / static_cast<float>(length) * static_cast<float>(shown_length);
    return (in_input + 0.5F) / static_cast<float>(design_.image_size);
  };
  const cv::Size shown = design_.shown(image);
  std::vector<float> points;
  std::vector<std::int64_t> labels;
  std::vector<float> logits;
  for (const Prompt* prompt : prompts) {
    for (const auto& [point, label] : tokens_of(*prompt, design_)) {
      points.insert(points.end(),
                    {to_unit(point.x, image.width, shown.width), to_unit(point.y, image.height, shown.height)});
      labels.push_back(static_cast<std::int64_t>(label));
    }
    const cv::Mat1f& earlier = prompt->earlier_logits;
    for (int y = 0; y < earlier.rows; ++y) logits.insert(logits.end(), earlier[y], earlier[y] + earlier.cols);
  }
  const std::int64_t count = std::ssize(prompts);
  return {.points = placement_.upload(at::tensor(points).view({count, std::ssize(labels) / count, 2})),
          .labels = placement_.upload(at::tensor(labels).view({count, std::ssize(labels) / count})),
          .logits = placement_.upload(at::tensor(logits).view({count, std::ssize(logits) / count}))};
}

at::Tensor PromptEncoder::sparse(const PromptTensors& prompts) const {
  const at::Tensor rows = prompts.labels.flatten();
  const at::Tensor is_padding = rows.eq(static_cast<std::int64_t>(Label::padding)).unsqueeze(1);
  const at::Tensor positions = encode_positions(prompts.points.flatten(0, 1)).masked_fill(is_padding, 0);
  return placement_.place(positions + labels_.index_select(0, rows)).unflatten(0, prompts.labels.sizes());
}

at::Tensor PromptEncoder::dense(const PromptTensors& prompts) const {
  if (prompts.logits.numel() == 0) return no_mask_;
  // [prompts, tokens, channels] -> [prompts, tokens / 4, 4 * channels]
  const auto blocks = [](const at::Tensor& tokens) { return tokens.unflatten(1, {-1, 4}).flatten(2); };
  at::Tensor tokens =
      placement_.place(design_.is_first() ? prompts.logits : prompts.logits.clamp(-logit_limit, logit_limit));
  tokens = tokens.index_select(1, logits_order_.from_rows).unsqueeze(2);
  tokens = norm_once_(halve_once_(blocks(tokens)), aten::Activation::gelu);
  tokens = norm_twice_(halve_twice_(blocks(tokens)), aten::Activation::gelu);
  return widen_(tokens);
}

}  // namespace editgauge::sam_common
