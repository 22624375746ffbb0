#pragma once

#include <editgauge/detector.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace editgauge {

/// The groups `detector` and `sam`, each of model_options().
std::vector<Option> locator_options();

/// Finds boxes for phrases, as `editgauge locate` does. If `sam` names a segmenter, they are the bounds of its masks.
class Locator {
 public:
  /// `options` were declared with locator_options().
  Locator(const Options& options, Context& context);

  /// For each phrase, one box for each such object, best first. Throws if a model fails.
  [[nodiscard]] std::vector<std::vector<ScoredBox>> find(const Image& image, std::span<const std::string> phrases,
                                                         float least_score = even_odds) const;

 private:
  std::optional<SamSegmentationMixin> segmenter_;
  std::optional<ModelHandle<Detector>> detector_;
};

}  // namespace editgauge
