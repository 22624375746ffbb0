#include "vit/transformer.hpp"

namespace editgauge::vit {
namespace {

struct Tokens final : Embedding {
  [[nodiscard]] std::size_t bytes() const override { return found.patches.total() * sizeof(float); }
  ImageTokens found;
};

}  // namespace

VisionTransformer::VisionTransformer(const aten::Weights& weights, const Architecture& architecture,
                                     std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      architecture_(architecture),
      tower_(weights, architecture),
      encoder_(*thread_, weights.placement(), tower_.input(weights.placement()),
               std::bind_front(&VisionTransformer::forward, this)) {
  if (const auto layer = read_projection(weights / "image_projection", architecture.width))
    projection_.emplace(*layer, weights.placement());
}

EmbedderInput VisionTransformer::input() const {
  return {static_cast<int>(tower_.side()), static_cast<int>(architecture_.patch_side)};
}

aten::Tensors VisionTransformer::forward(const at::Tensor& pixels) const {
  aten::Residual tokens = tower_(pixels);
  if (architecture_.family != Family::clip) return {tokens.normed(tower_.last_norm())};
  // CLIP's last norm belongs to its projection.
  if (!projection_) return {tokens.sum()};
  return {tokens.sum(), (*projection_)(tower_.last_norm()(tokens.sum().select(1, 0)))};
}

std::shared_ptr<const Embedding> VisionTransformer::encode(const Image& image) const {
  const aten::Tensors outputs = encoder_(image);
  return thread_->run([&] {
    auto tokens = std::make_shared<Tokens>();
    tokens->found = {.class_token = download(outputs[0][0].slice(0, 0, 1)),
                     .patches = download(outputs[0][0].slice(0, 1 + architecture_.registers)),
                     .projected = projection_ ? download(outputs[1]) : cv::Mat1f()};
    return tokens;
  });
}

ImageTokens VisionTransformer::tokens(const Embedding& image) const { return dynamic_cast<const Tokens&>(image).found; }

}  // namespace editgauge::vit
