#pragma once

#include <editgauge/reporter.hpp>
#include <span>
#include <string>

#include "agreement/agreement.hpp"
#include "compare/comparison.hpp"
#include "dataset/readers.hpp"

namespace editgauge {

struct ReportSettings {
  std::string title;  ///< the last run's name, if empty
  std::size_t pictures = 200;
  Readers readers;
  const Study* study = nullptr;  ///< of the same runs
};

/// One HTML page that needs nothing else. `runs` are oldest first; `comparison`, if there is one, is of the last.
std::string make_report(std::span<const StoredRun> runs, const Comparison* comparison, const ReportSettings& settings,
                        Reporter& reporter);

}  // namespace editgauge
