#pragma once

#include <editgauge/geometry.hpp>
#include <editgauge/model.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// A box whose score is under this is more likely wrong than right.
constexpr float even_odds = 0.5F;

struct ScoredBox {
  Box box{};
  float score = 0;  ///< from 0 to 1; see even_odds
};

/// The interface of back ends that find the objects that a phrase names. Plugins use it through Locator.
class Detector : public ImageEncoder {
 public:
  static constexpr std::string_view interface_name = "detector";

  /// For each phrase, one box for each such object, best first and within the image. None depends on the other phrases.
  [[nodiscard]] virtual std::vector<std::vector<ScoredBox>> detect(const Embedding& image,
                                                                   std::span<const std::string> phrases,
                                                                   float least_score) const = 0;
};

}  // namespace editgauge
