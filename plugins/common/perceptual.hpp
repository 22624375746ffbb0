#pragma once

#include <editgauge/model.hpp>
#include <string_view>
#include <vector>

// LPIPS (Zhang et al. 2018) comes in two files, from two makers, so it is two models.
namespace editgauge {

/// For each level of a backbone, how much each channel counts.
struct LinearLayers : Model {
  static constexpr std::string_view interface_name = "lpips_linear";

  std::vector<std::vector<float>> levels;
};

class PerceptualBackbone : public Model {
 public:
  static constexpr std::string_view interface_name = "lpips_backbone";

  /// Of an image that it can take.
  [[nodiscard]] virtual int shortest_side() const = 0;

  /// Between two images of one size.
  [[nodiscard]] virtual double distance(const Image& first, const Image& second, const LinearLayers& linear) const = 0;
};

}  // namespace editgauge
