#pragma once

#include <editgauge/model.hpp>
#include <string_view>

namespace editgauge {

/// The distance of Tumanyan et al. (2022), as PIE-Bench computes it.
class StructureModel : public Model {
 public:
  static constexpr std::string_view interface_name = "structure";

  /// The mean squared difference between the two images' matrices of cosines among the last block's keys.
  [[nodiscard]] virtual double distance(const Image& first, const Image& second, bool antialias) const = 0;
};

}  // namespace editgauge
