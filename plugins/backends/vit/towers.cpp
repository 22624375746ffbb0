#include "vit/towers.hpp"

#include <ATen/ops/_upsample_bicubic2d_aa.h>

#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>
#include <map>
#include <opencv2/core.hpp>

namespace editgauge::vit {
namespace {

constexpr aten::ColourScale clip_colours{{0.48145466F, 0.4578275F, 0.40821073F},
                                         {0.26862954F, 0.26130258F, 0.27577711F}};
constexpr aten::ColourScale siglip_colours{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};

/// [1 + patches, width]. DINOv2 keeps them for a larger grid.
at::Tensor read_positions(const aten::Weights& weights, const Architecture& architecture) {
  const std::int64_t side = architecture.grid_side;
  const std::int64_t width = architecture.width;
  if (architecture.family != Family::dinov2 && architecture.family != Family::dino)
    return weights.read("positions", {1 + side * side, width});
  const std::int64_t kept = std::lround(std::sqrt(std::max<std::int64_t>(weights.length("positions", 1) - 1, 1)));
  const at::Tensor all = weights.read("positions", {1, 1 + kept * kept, width})[0];
  const at::Tensor grid = all.slice(0, 1).view({1, kept, kept, width}).permute({0, 3, 1, 2});
  // The models with registers were trained with antialiasing.
  const at::Tensor resized = architecture.registers > 0 ? at::_upsample_bicubic2d_aa(grid, {side, side}, false)
                                                        : at::upsample_bicubic2d(grid, {side, side}, false);
  return at::cat({all.slice(0, 0, 1), resized.permute({0, 2, 3, 1}).flatten(0, 2)});
}

std::vector<Block> read_blocks(const aten::Weights& weights, const Architecture& architecture) {
  std::vector<Block> blocks;
  for (std::int64_t i = 0; i < architecture.depth; ++i)
    blocks.emplace_back(weights.of_blocks() / "blocks" / i, architecture);
  return blocks;
}

}  // namespace

ImageTower::ImageTower(const aten::Weights& weights, const Architecture& architecture)
    : architecture_(architecture),
      patches_(
          read_affine(weights / "patches", {architecture.width, 3, architecture.patch_side, architecture.patch_side}),
          weights.placement()),
      blocks_(read_blocks(weights, architecture)),
      last_norm_(weights / "last_norm", architecture.width, architecture.epsilon) {
  const aten::Placement& placement = weights.placement();
  const std::int64_t width = architecture.width;
  if (architecture.family == Family::siglip) {
    positions_ = weights.get("positions", {architecture.grid_side * architecture.grid_side, width}).unsqueeze(0);
    return;
  }
  const bool is_clip = architecture.family == Family::clip || architecture.family == Family::owlvit;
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
}

aten::SquarePixels ImageTower::input(const aten::Placement& placement) const {
  if (architecture_.family == Family::siglip) return {placement, side(), siglip_colours};
  return {placement, side(), first_norm_ ? clip_colours : aten::imagenet_colours};
}

aten::Residual ImageTower::through(std::span<const Block> blocks, const at::Tensor& pixels) const {
  const std::int64_t images = pixels.size(0);
  const std::int64_t grid = architecture_.grid_side;
  // [images, y, row of the patch, x, its pixels' colours] -> [images, patches, all of a patch's]
  const at::Tensor patches = pixels.view({images, grid, architecture_.patch_side, grid, -1})
                                 .transpose(2, 3)
                                 .reshape({images, grid * grid, -1});
  at::Tensor start = patches_(patches, {.residual = positions_});
  if (first_tokens_.defined()) start = at::cat({first_tokens_.expand({images, -1, -1}), start}, 1);

  aten::Residual tokens(first_norm_ ? (*first_norm_)(start) : start);
  for (const Block& block : blocks) block(tokens, rotation_);
  return tokens;
}

at::Tensor ImageTower::last_keys(const at::Tensor& pixels) const {
  aten::Residual tokens = through(std::span(blocks_).first(blocks_.size() - 1), pixels);
  return blocks_.back().keys(tokens);
}

std::optional<aten::Affine> read_projection(const aten::Weights& layer, std::int64_t width) {
  if (layer.has("weight")) return read_affine(layer, {aten::any_length, width});
  if (!layer.has("matrix")) return std::nullopt;
  const at::Tensor matrix = layer.read("matrix", {width, aten::any_length});
  return aten::Affine{matrix.t().contiguous(), at::zeros({matrix.size(1)}, at::kFloat)};
}

TextTower::TextTower(const aten::Weights& weights, const Architecture& architecture, const aten::Affine& projection)
    : placement_(weights.placement()),
      words_(weights.read("words", {aten::any_length, architecture.width})),
      positions_(weights.read("positions", {aten::any_length, architecture.width})),
      blocks_(read_blocks(weights, architecture)),
      last_norm_(weights / "last_norm", architecture.width, architecture.epsilon),
      projection_(projection, placement_) {}

at::Tensor TextTower::operator()(std::span<const TokenIds> texts) const {
  const Stage stage("encode text");
  constexpr std::int64_t texts_at_once = 64;
  std::map<std::int64_t, TokenIds> ids_by_length;
  std::map<std::int64_t, std::vector<std::int64_t>> places_by_length;
  for (std::int64_t place = 0; const TokenIds& text : texts) {
    std::ranges::copy(text, std::back_inserter(ids_by_length[std::ssize(text)]));
    places_by_length[std::ssize(text)].push_back(place++);
  }
  at::Tensor vectors = at::empty({std::ssize(texts), projection_.bias().size(0)}, at::kFloat);
  for (const auto& [length, ids] : ids_by_length) {
    aten::Tensors parts;
    for (const at::Tensor& batch : at::tensor(ids).view({-1, length}).split(texts_at_once)) {
      const at::Tensor words = words_.index_select(0, batch.flatten()).view({batch.size(0), length, -1});
      aten::Residual tokens(placement_.place(words + positions_.slice(0, 0, length)));
      for (const Block& block : blocks_) block(tokens, std::nullopt);
      parts.push_back(projection_(last_norm_(tokens.sum().select(1, -1).contiguous())).to(at::kCPU, at::kFloat));
    }
    vectors.index_copy_(0, at::tensor(places_by_length.at(length)), at::cat(parts));
  }
  return vectors;
}

cv::Mat1f download(const at::Tensor& rows) {
  cv::Mat1f copy(static_cast<int>(rows.size(0)), static_cast<int>(rows.size(1)));
  at::from_blob(copy.data, rows.sizes(), at::kFloat).copy_(rows);
  if (cv::checkRange(copy)) return copy;
  throw Error("the model's output is not finite{}",
              rows.scalar_type() == at::kHalf ? ", as when fp16 overflows; set precision to bf16 or fp32" : "");
}

}  // namespace editgauge::vit
