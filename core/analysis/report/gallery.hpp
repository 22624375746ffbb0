#pragma once

#include <editgauge/reporter.hpp>

#include "compare/comparison.hpp"
#include "ranking/roster.hpp"

namespace editgauge {

/// The cards and pictures that assets/gallery.js shows. However many pairs there are, it takes at most 3 MB, and 70 kB
/// for each of `most_pictured` or 14 MB, whichever is more.
Json gallery(const Roster& roster, const Comparison* comparison, std::size_t most_pictured, Reporter& reporter);

}  // namespace editgauge
