#pragma once

#include <vector>

#include "results/stored_run.hpp"

namespace editgauge {

/// A pair of the baseline, and the same pair in the new run if it is there.
struct Match {
  const StoredPair* before = nullptr;
  const StoredPair* after = nullptr;
};

/// One match for each pair of the baseline, by key and editor. Two runs of one editor each join by key alone, since
/// tonight's checkpoint has another name than last night's.
std::vector<Match> join(const StoredRun& baseline, const StoredRun& run);

}  // namespace editgauge
