#pragma once

#include "dataset/suites/suite_file.hpp"

namespace editgauge {

/// A suite as the Hub serves it: a table, which is known by its columns.
struct TableSuite {
  const char* name;
  PairsFormat format;  ///< `automatic` if it has no other
  std::vector<std::string> columns;
  void (*read)(SuiteFile& file);  ///< whose content is the list of rows
};

/// Collects a reader's rows if they are a suite's.
class SuiteTable {
 public:
  explicit SuiteTable(const DatasetSettings& settings) : settings_(settings) {}

  bool takes(Row& row);

  /// Throws if the rows are not of the suite that the settings name, or none of them has a reference.
  void add_pairs(Dataset& dataset, Reporter& reporter) const;

 private:
  const DatasetSettings& settings_;
  std::vector<std::string> columns_;  ///< of the first row
  const TableSuite* suite_ = nullptr;
  Json rows_ = Json::array();
  bool has_reference_ = false;
};

void read_magicbrush_table(SuiteFile& file);
void read_pie_bench_table(SuiteFile& file);

}  // namespace editgauge
