#pragma once

#include <editgauge/mask.hpp>
#include <editgauge/pipe.hpp>

namespace editgauge {

/// Turns a request's scope into masks. Derive from it, or call it by name.
class MaskProcessor {
 public:
  /// The pixels in scope. The edit area is the pair's mask, or without one the union of its boxes and edited boxes.
  [[nodiscard]] static Mask scope_mask(const Request& request);

  /// One pixel for each patch of a model that stretches images to `input`: set where more than `threshold` of the patch
  /// is in scope.
  [[nodiscard]] static Mask patch_mask(const Request& request, cv::Size input, int patch_size, double threshold = 0.1);
};

}  // namespace editgauge
