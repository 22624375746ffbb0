#pragma once

#include <editgauge/reporter.hpp>

#include "ranking/roster.hpp"
#include "report/report.hpp"

namespace editgauge {

/// The cards and pictures that assets/gallery.js shows. However many pairs there are, it takes at most 3 MB, and 70 kB
/// for each of `settings.pictures` or 14 MB, whichever is more. The cards of `first` lead.
Json gallery(const Roster& roster, std::span<const Listing> first, const Comparison* comparison,
             const ReportSettings& settings, Reporter& reporter);

}  // namespace editgauge
