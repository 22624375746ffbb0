#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "aten/loading.hpp"
#include "vit/clip.hpp"
#include "vit/key_structure.hpp"

namespace editgauge::vit {
namespace {

std::pair<aten::Weights, Architecture> open_image_tower(const ModelRequest& request, bool is_clip) {
  const char* wanted = is_clip ? "CLIP" : "DINO, DINOv2 or DINOv3";
  if (!request.checkpoint) throw Error("{} needs weights; set model_path", wanted);
  const std::optional<Family> family = family_of(*request.checkpoint);
  if (!family || (family == Family::clip) != is_clip) {
    throw Error("{}: this is no checkpoint of {} as transformers saves it; check model_path",
                request.checkpoint->path().string(), wanted);
  }
  const aten::Weights weights(*request.checkpoint, naming_of(*request.checkpoint, *family),
                              aten::choose_placement(request));
  return {weights, identify(request, *family, weights)};
}

template <class Network>
class ImageTowerBackend final : public Backend {
 public:
  explicit ImageTowerBackend(bool is_clip) : is_clip_(is_clip) {}

  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, architecture] = open_image_tower(request, is_clip_);
    return weights.placement().plan(architecture.name());
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const auto [weights, architecture] = open_image_tower(request, is_clip_);
    auto model = aten::load_on_device<Network>(weights, architecture);
    weights.require_all_read(is_unused_for_images);
    return model;
  }

 private:
  bool is_clip_;
};

class ClipBackend final : public Backend {
 public:
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, design] = open(request);
    return weights.placement().plan(
        fmt::format("{}-text{}x{}", design.image.name(), design.text.depth, design.text.heads));
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const auto [weights, design] = open(request);
    auto model = aten::load_on_device<Clip>(weights, design);
    weights.require_all_read(
        [](const std::string& name) { return name == "logit_scale" || name.ends_with("position_ids"); });
    return model;
  }

 private:
  static std::pair<aten::Weights, Clip::Design> open(const ModelRequest& request) {
    const auto [weights, image] = open_image_tower(request, true);
    const aten::Weights text = weights.named(naming_of_text_tower(request.checkpoint.value()));
    return {weights, {request, image, identify_text_tower(request, Family::clip, text)}};
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_backend<Embedder>("dino", std::make_unique<ImageTowerBackend<VisionTransformer>>(false));
  plugin.add_backend<Embedder>("clip", std::make_unique<ImageTowerBackend<VisionTransformer>>(true));
  plugin.add_backend<StructureModel>("dino", std::make_unique<ImageTowerBackend<KeyStructure>>(false));
  plugin.add_backend<ImageTextModel>("clip", std::make_unique<ClipBackend>());
}

}  // namespace editgauge::vit
