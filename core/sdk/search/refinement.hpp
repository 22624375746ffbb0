#pragma once

#include <vector>

#include "search/selection.hpp"

namespace editgauge::objects {

/// Asks about each proposal again, close up and with its neighbours as negative points, and takes the new mask where
/// it is sound. Each one's `refinement` says what came of it. Throws OverBudget before it asks anything.
void refine(std::vector<Found>& proposals, const Search& search, cv::Size image, const Oracle& oracle);

}  // namespace editgauge::objects
