#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "aten/loading.hpp"
#include "lpips/backbones.hpp"

namespace editgauge::lpips {
namespace {

const Checkpoint& checkpoint_of(const ModelRequest& request) {
  if (!request.checkpoint) throw Error("LPIPS needs weights; set model_path");
  return *request.checkpoint;
}

class BackboneBackend final : public Backend {
 public:
  explicit BackboneBackend(const Net& net) : net_(net) {}

  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    return open(request).placement().plan(fmt::format("lpips-{}", net_.key));
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    return aten::load_on_device<Backbone>(open(request), net_);
  }

 private:
  /// torchvision's file, or the state of a whole `lpips.LPIPS`, which keeps the same numbers in five to seven slices.
  static aten::Weights open(const ModelRequest& request) {
    const Checkpoint& checkpoint = checkpoint_of(request);
    const auto naming = [checkpoint](const std::string& name) {
      for (int slice = 1; slice <= 7; ++slice) {
        if (std::string sliced = fmt::format("net.slice{}.{}", slice, name); checkpoint.tensors().contains(sliced))
          return sliced;
      }
      return "features." + name;
    };
    aten::Placement placement = aten::choose_placement(request);
    placement.factors = aten::cpu::Factors::fp32;  // Our kernels have no convolution.
    return {checkpoint, naming, placement};
  }

  const Net& net_;
};

class LinearBackend final : public Backend {
 public:
  explicit LinearBackend(const Net& net) : net_(net) {}

  [[nodiscard]] ModelPlan plan(const ModelRequest& /*request*/) const override {
    return {.architecture = fmt::format("lpips-{}-linear", net_.key)};
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const aten::Weights weights(checkpoint_of(request), std::identity(), {});
    auto linear = std::make_unique<LinearLayers>();
    for (int i = 0; i < std::ranges::count(net_.layers, Layer::Kind::level, &Layer::kind); ++i) {
      const at::Tensor level = weights.read(fmt::format("lin{}.model.1.weight", i), {1, aten::any_length, 1, 1});
      linear->levels.emplace_back(level.data_ptr<float>(), level.data_ptr<float>() + level.numel());
    }
    if (weights.has(fmt::format("lin{}.model.1.weight", linear->levels.size())))
      throw Error("{}: these linear layers have more levels than {}; check `net`",
                  checkpoint_of(request).path().string(), net_.key);
    return linear;
  }

 private:
  const Net& net_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  for (const Net& net : nets()) {
    plugin.add_backend<PerceptualBackbone>(std::string(net.key), std::make_unique<BackboneBackend>(net));
    plugin.add_backend<LinearLayers>(std::string(net.key), std::make_unique<LinearBackend>(net));
  }
}

}  // namespace editgauge::lpips
