#pragma once

#include <editgauge/geometry.hpp>
#include <editgauge/image.hpp>
#include <string>
#include <vector>

namespace editgauge {

/// A pair in memory, ready to be scored.
struct Sample {
  /// Brings the edited image to the reference's size, and flags that.
  Sample(Image reference, Image edit);

  Image ref;
  Image edited;
  std::vector<Box> boxes;
  std::vector<Box> edited_boxes;
  std::string instruction;
  std::vector<std::string> flags;
};

}  // namespace editgauge
