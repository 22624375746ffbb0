#pragma once

#include <editgauge/reporter.hpp>
#include <set>
#include <string>

#include "dataset/pair.hpp"
#include "dataset/rows.hpp"

namespace editgauge {

struct RowExpectations {
  bool needs_edited = true;  ///< false when editors supply that path
  std::optional<BoxFormat> declared_format;
  bool needs_ref = true;  ///< false for a file of boxes alone
};

/// Makes pairs of a file's rows, whatever format they were parsed from.
class RowReader {
 public:
  RowReader(std::string file, RowExpectations expectations, Reporter& reporter)
      : file_(std::move(file)), expectations_(expectations), reporter_(reporter) {}

  /// A row that makes no sense gives a pair that says why, and keeps as much of its identity as it has.
  Pair read(const Row& row);

 private:
  void advise_on(const std::string& field, std::size_t line);

  std::string file_;
  RowExpectations expectations_;
  Reporter& reporter_;
  std::set<std::string> advised_;
};

/// The file's name without its folders and its suffix, in a path from Windows too.
std::string stem_of(const std::string& path);

}  // namespace editgauge
