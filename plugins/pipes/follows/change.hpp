#pragma once

#include <editgauge/pipe.hpp>

namespace editgauge::follows {

/// What an editor did, by the pixels alone.
struct Change {
  double amount = 0;     ///< 0 for a copy, also if it is blurred or saved anew, and 1 for a clear change
  double elsewhere = 0;  ///< 1 if the pair has an edit region, and nothing changed in it
  double share = 0;      ///< of the pixels that have clearly changed
  Box box;               ///< about the main change
  Box crop;              ///< that, nearly square and not too small for a model
};

Change find_change(const Request& request, bool is_global);

}  // namespace editgauge::follows
