#pragma once

#include <editgauge/error.hpp>

#include "aten/loading.hpp"
#include "vit/architecture.hpp"

namespace editgauge::vit {

/// What a model with an image tower and a text tower is made from, beside its weights.
struct TwoTowers {
  [[nodiscard]] aten::Weights of_image(const aten::Weights& all) const {
    return all.named(naming_of_tower(prefix + "vision_model."));
  }
  [[nodiscard]] aten::Weights of_text(const aten::Weights& all) const {
    return all.named(naming_of_tower(prefix + "text_model."));
  }

  const ModelRequest& request;
  std::string prefix;
  Architecture image;
  Architecture text;
};

/// `Network` says what its `family` is, the `prefix` of its towers' tensors, and which `may_stay_unread`.
template <class Network>
class TwoTowerBackend final : public Backend {
 public:
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    const auto [weights, towers] = open(request);
    return weights.placement().plan(
        fmt::format("{}-text{}x{}", towers.image.name(), towers.text.depth, towers.text.heads));
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override {
    const auto [weights, towers] = open(request);
    auto model = aten::load_on_device<Network>(weights, towers);
    weights.require_all_read(Network::may_stay_unread);
    return model;
  }

 private:
  static std::pair<aten::Weights, TwoTowers> open(const ModelRequest& request) {
    const aten::Weights weights(request.checkpoint.value(), std::identity(), aten::choose_placement(request));
    TwoTowers towers{request, Network::prefix};
    towers.image = identify(request, Network::family, towers.of_image(weights));
    towers.text = identify_text_tower(request, Network::family, towers.of_text(weights));
    return {weights, towers};
  }
};

}  // namespace editgauge::vit
