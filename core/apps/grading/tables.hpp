#pragma once

#include <editgauge/json.hpp>
#include <string>
#include <vector>

#include "results/table.hpp"

namespace editgauge::grading {

struct TitledTable {
  std::string title;
  Table rows;
  std::string sides;
};

/// A summary for people: a table for each kind of figure, and then one of the segmenters and their cost.
std::vector<TitledTable> tables_of(const Json& summary);

}  // namespace editgauge::grading
