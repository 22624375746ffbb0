#pragma once

#include <string>
#include <vector>

#include "compare/comparison.hpp"
#include "results/table.hpp"

namespace editgauge {

struct TitledTable {
  std::string title;
  Table rows;         ///< the first is the header
  std::string sides;  ///< see align()
};

/// A comparison in plain words and tables. The terminal, Markdown and the report each lay it out and escape it.
struct Account {
  std::string stale;  ///< that the images are the baseline's own, if any are. It comes first
  std::string headline;
  std::vector<std::string> failures;
  std::vector<TitledTable> tables;  ///< the first has the metrics
  std::vector<std::string> notes;
};

Account account_of(const Comparison& comparison);

}  // namespace editgauge
