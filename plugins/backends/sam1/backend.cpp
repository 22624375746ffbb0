#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "aten/loading.hpp"
#include "sam1/encoder.hpp"
#include "sam1/tensor_names.hpp"
#include "sam_common/segmenter.hpp"

namespace editgauge::sam1 {
namespace {

struct Sam1Segmenter final : sam_common::SamSegmenter {
  Sam1Segmenter(const aten::Weights& weights, const Architecture& architecture,
                std::shared_ptr<aten::DeviceThread> thread)
      : SamSegmenter(weights, architecture.design(), Encoder(weights / "vision_encoder", architecture),
                     std::move(thread)) {}
};

std::pair<aten::Weights, Architecture> open(const ModelRequest& request) {
  if (!request.checkpoint) throw Error("the sam1 back end needs weights; set model_path");
  const aten::Weights weights(*request.checkpoint, naming_of(*request.checkpoint),
                              aten::choose_placement(request, aten::leeway_of_sam));
  return {weights, Architecture(weights / "vision_encoder", request.checkpoint->path().string())};
}

class Sam1Backend final : public Backend {
 public:
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, architecture] = open(request);
    if (request.options.has("model_cfg"))
      request.warn(fmt::format("{}: model_cfg is ignored, as this is SAM 1", request.checkpoint->path().string()));
    return weights.placement().plan(architecture.name());
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const auto [weights, architecture] = open(request);
    auto segmenter = aten::load_on_device<Sam1Segmenter>(weights, architecture);
    weights.require_all_read(is_redundant);
    return segmenter;
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) { plugin.add_backend<Segmenter>("sam1", std::make_unique<Sam1Backend>()); }

}  // namespace editgauge::sam1
