#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "aten/loading.hpp"
#include "vit/transformer.hpp"

namespace editgauge::vit {
namespace {

class VitBackend final : public Backend {
 public:
  explicit VitBackend(bool is_clip) : is_clip_(is_clip) {}

  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, architecture] = open(request);
    return weights.placement().plan(architecture.name());
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const auto [weights, architecture] = open(request);
    auto model = aten::load_on_device<VisionTransformer>(weights, architecture);
    weights.require_all_read(is_unused_for_images);
    return model;
  }

 private:
  [[nodiscard]] std::pair<aten::Weights, Architecture> open(const ModelRequest& request) const {
    const char* wanted = is_clip_ ? "CLIP" : "DINOv2 or DINOv3";
    if (!request.checkpoint) throw Error("{} needs weights; set model_path", wanted);
    const std::optional<Family> family = family_of(*request.checkpoint);
    if (!family || (family == Family::clip) != is_clip_) {
      throw Error("{}: this is no checkpoint of {} as transformers saves it; check model_path",
                  request.checkpoint->path().string(), wanted);
    }
    const aten::Weights weights(*request.checkpoint, naming_of(*request.checkpoint, *family),
                                aten::choose_placement(request));
    return {weights, identify(request, *family, weights)};
  }

  bool is_clip_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_backend<Embedder>("dino", std::make_unique<VitBackend>(false));
  plugin.add_backend<Embedder>("clip", std::make_unique<VitBackend>(true));
}

}  // namespace editgauge::vit
