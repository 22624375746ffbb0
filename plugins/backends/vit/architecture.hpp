#pragma once

#include <cstdint>
#include <editgauge/backend.hpp>
#include <string>

#include "aten/activation.hpp"
#include "vit/tensor_names.hpp"

namespace editgauge::vit {

struct Architecture {
  Family family = Family::dinov2;
  std::int64_t width = 0;
  std::int64_t depth = 0;
  std::int64_t heads = 0;
  std::int64_t registers = 0;
  std::int64_t patch_side = 0;
  std::int64_t grid_side = 0;
  aten::Activation activation = aten::Activation::gelu;
  double epsilon = 0;
  double rotary_base = 0;  ///< DINOv3's alone
  bool is_causal = false;  ///< a token attends to none after it

  /// Runs store it in their fingerprints, so its form must not change.
  [[nodiscard]] std::string name() const;
};

/// From the tensors' shapes, and the Hub's config.json for what they do not show. Without one, that is as the
/// published models have it.
Architecture identify(const ModelRequest& request, Family family, const aten::Weights& weights);

/// The same for a text tower. It has no patches.
Architecture identify_text_tower(const ModelRequest& request, Family family, const aten::Weights& weights);

}  // namespace editgauge::vit
