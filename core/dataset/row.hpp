#pragma once

#include <editgauge/json.hpp>
#include <set>
#include <string>

#include "dataset/pair.hpp"
#include "support/reporter.hpp"

namespace editgauge {

/// Makes pairs of a file's rows, whatever format they were parsed from.
class RowReader {
 public:
  RowReader(std::string file, Reporter& reporter) : file_(std::move(file)), reporter_(reporter) {}

  /// A row that makes no sense gives a pair that says why, and keeps as much of its identity as it has.
  Pair read(Json row, std::size_t line);

  /// For a row that could not even be parsed.
  [[nodiscard]] Pair malformed(std::string_view cause, std::size_t line) const;

 private:
  void advise_on(const std::string& field, std::size_t line);

  std::string file_;
  Reporter& reporter_;
  std::set<std::string> advised_;
};

}  // namespace editgauge
