#pragma once

#include <editgauge/pipe.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <vector>

#include "measures.hpp"

namespace editgauge::sam {

/// How a metric gets its two masks, and what it makes of them.
struct Recipe {
  Measure measure = nullptr;  ///< none for `presence`, which compares features
  Refinement refinement = Refinement::none;
  bool keeps_candidate = false;  ///< the edit's mask is the candidate that won in the reference
  bool follows_objects = false;  ///< the edit is prompted with `edited_coords`, where the pair has them
};

std::vector<Metric> declared_metrics();
Recipe recipe_for(const Request& request);

}  // namespace editgauge::sam
