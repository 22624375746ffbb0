#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "aten/loading.hpp"
#include "sam2/model_config.hpp"
#include "sam2/segmenter.hpp"
#include "sam2/tensor_names.hpp"

namespace editgauge::sam2 {
namespace {

struct Source {
  aten::Weights weights;
  Architecture architecture;
};

Source open(const ModelRequest& request) {
  if (!request.checkpoint) throw Error("the sam2 back end needs weights; set model_path");
  const aten::Weights weights(*request.checkpoint, naming_of(*request.checkpoint),
                              aten::choose_placement(request, aten::leeway_of_sam));
  return {weights, identify(request, *request.checkpoint, weights)};
}

class Sam2Backend final : public Backend {
 public:
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, architecture] = open(request);
    return weights.placement().plan(architecture.name());
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const Source source = open(request);
    auto segmenter = aten::load_on_device<Sam2Segmenter>(source.weights, source.architecture);
    source.weights.require_all_read(is_unused_for_images);
    return segmenter;
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) { plugin.add_backend<Segmenter>("sam2", std::make_unique<Sam2Backend>()); }

}  // namespace editgauge::sam2
