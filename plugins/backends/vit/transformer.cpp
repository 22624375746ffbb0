#include "vit/transformer.hpp"

#include <ATen/ops/_upsample_bicubic2d_aa.h>

#include <cmath>
#include <opencv2/core.hpp>

namespace editgauge::vit {
namespace {

constexpr aten::ColourScale clip_colours{{0.48145466F, 0.4578275F, 0.40821073F},
                                         {0.26862954F, 0.26130258F, 0.27577711F}};

struct Tokens final : Embedding {
  [[nodiscard]] std::size_t bytes() const override { return found.patches.total() * sizeof(float); }
  ImageTokens found;
};

/// [1 + patches, width]. DINOv2 keeps them for a larger grid.
at::Tensor read_positions(const aten::Weights& weights, const Architecture& architecture) {
  const std::int64_t side = architecture.grid_side;
  const std::int64_t width = architecture.width;
  if (architecture.family == Family::clip) return weights.read("positions", {1 + side * side, width});
  const std::int64_t kept = std::lround(std::sqrt(std::max<std::int64_t>(weights.length("positions", 1) - 1, 1)));
  const at::Tensor all = weights.read("positions", {1, 1 + kept * kept, width})[0];
  const at::Tensor grid = all.slice(0, 1).view({1, kept, kept, width}).permute({0, 3, 1, 2});
  // The models with registers were trained with antialiasing.
  const at::Tensor resized = architecture.registers > 0 ? at::_upsample_bicubic2d_aa(grid, {side, side}, false)
                                                        : at::upsample_bicubic2d(grid, {side, side}, false);
  return at::cat({all.slice(0, 0, 1), resized.permute({0, 2, 3, 1}).flatten(0, 2)});
}

cv::Mat1f download(const at::Tensor& rows) {
  cv::Mat1f copy(static_cast<int>(rows.size(0)), static_cast<int>(rows.size(1)));
  at::from_blob(copy.data, rows.sizes(), at::kFloat).copy_(rows);
  if (cv::checkRange(copy)) return copy;
  throw Error("the model's output is not finite{}",
              rows.scalar_type() == at::kHalf ? ", as when fp16 overflows; set precision to bf16 or fp32" : "");
}

}  // namespace

VisionTransformer::VisionTransformer(const aten::Weights& weights, const Architecture& architecture,
                                     std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      architecture_(architecture),
      patches_(
          read_affine(weights / "patches", {architecture.width, 3, architecture.patch_side, architecture.patch_side}),
          weights.placement()),
      last_norm_(weights / "last_norm", architecture.width, architecture.epsilon),
      encoder_(*thread_, weights.placement(),
               {weights.placement(), architecture.grid_side * architecture.patch_side,
                architecture.family == Family::clip ? clip_colours : aten::imagenet_colours},
               std::bind_front(&VisionTransformer::forward, this)) {
  const aten::Placement& placement = weights.placement();
  const std::int64_t width = architecture.width;
  const bool is_clip = architecture.family == Family::clip;
  aten::Tensors first{weights.read("class_token", is_clip ? std::vector{width} : std::vector<std::int64_t>{1, 1, width})
                          .view({1, 1, width})};
  if (architecture.registers > 0) first.push_back(weights.read("registers", {1, architecture.registers, width}));
  if (architecture.family == Family::dinov3) {
    rotation_.emplace(architecture, placement);
  } else {
    const at::Tensor positions = read_positions(weights, architecture);
    first.front() += positions[0];
    positions_ = placement.place(positions.slice(0, 1).unsqueeze(0));
  }
  first_tokens_ = placement.place(at::cat(first, 1));

  if (is_clip) first_norm_.emplace(weights / "first_norm", width, architecture.epsilon);
  for (std::int64_t i = 0; i < architecture.depth; ++i) blocks_.emplace_back(weights / "blocks" / i, architecture);
  if (weights.has("projection.weight"))
    projection_.emplace(read_affine(weights / "projection", {aten::any_length, width}), placement);
}

EmbedderInput VisionTransformer::input() const {
  return {static_cast<int>(architecture_.grid_side * architecture_.patch_side),
          static_cast<int>(architecture_.patch_side)};
}

aten::Tensors VisionTransformer::forward(const at::Tensor& pixels) const {
  const std::int64_t images = pixels.size(0);
  const std::int64_t side = architecture_.grid_side;
  // [images, y, row of the patch, x, its pixels' colours] -> [images, patches, all of a patch's]
  const at::Tensor patches = pixels.view({images, side, architecture_.patch_side, side, -1})
                                 .transpose(2, 3)
                                 .reshape({images, side * side, -1});
  const at::Tensor start =
      at::cat({first_tokens_.expand({images, -1, -1}), patches_(patches, {.residual = positions_})}, 1);

  aten::Residual tokens(first_norm_ ? (*first_norm_)(start) : start);
  for (const Block& block : blocks_) block(tokens, rotation_);
  if (architecture_.family != Family::clip) return {tokens.normed(last_norm_)};
  // CLIP's last norm belongs to its projection.
  if (!projection_) return {tokens.sum()};
  return {tokens.sum(), (*projection_)(last_norm_(tokens.sum().select(1, 0)))};
}

std::shared_ptr<const Embedding> VisionTransformer::encode(const Image& image) const {
  const aten::Tensors outputs = encoder_(image);
  return thread_->run([&] {
    auto tokens = std::make_shared<Tokens>();
    tokens->found = {.class_token = download(outputs[0][0].slice(0, 0, 1)),
                     .patches = download(outputs[0][0].slice(0, first_tokens_.size(1))),
                     .projected = projection_ ? download(outputs[1]) : cv::Mat1f()};
    return tokens;
  });
}

ImageTokens VisionTransformer::tokens(const Embedding& image) const { return dynamic_cast<const Tokens&>(image).found; }

}  // namespace editgauge::vit
