#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "aten/device_thread.hpp"
#include "aten/weights.hpp"
#include "common/perceptual.hpp"

namespace editgauge::lpips {

/// One layer of a backbone's `features`, with the ReLU after it.
struct Layer {
  enum class Kind : std::uint8_t { convolution, fire, pool, pool_rounding_up, level };

  Kind kind;
  std::int64_t index = 0;  ///< in torchvision's numbering
  std::int64_t side = 3;
  std::int64_t stride = 1;
  std::int64_t padding = 1;
};

struct Net {
  std::string_view key;
  int shortest_side;
  std::vector<Layer> layers;  ///< a `level` marks where LPIPS compares
};

/// AlexNet, VGG-16 and SqueezeNet 1.1.
const std::vector<Net>& nets();

/// The weights' names are torchvision's, without `features.`.
class Backbone final : public PerceptualBackbone {
 public:
  Backbone(const aten::Weights& weights, const Net& net, std::shared_ptr<aten::DeviceThread> thread);

  [[nodiscard]] int shortest_side() const override { return shortest_side_; }
  [[nodiscard]] double distance(const Image& first, const Image& second, const LinearLayers& linear) const override;

 private:
  /// On [1, channels, rows, columns].
  using Step = std::function<at::Tensor(const at::Tensor&)>;

  [[nodiscard]] at::Tensor pixels_of(const Image& image) const;

  std::shared_ptr<aten::DeviceThread> thread_;
  aten::Placement placement_;
  int shortest_side_;
  std::vector<std::vector<Step>> levels_;  ///< the steps from each level to the next
};

}  // namespace editgauge::lpips
