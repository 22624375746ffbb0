#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "results/summary.hpp"

namespace editgauge {

/// Makes the summary's figures from a run's lines, in their order, and keeps only the little of each that they need.
class Tally {
 public:
  explicit Tally(std::span<const Column> columns);

  /// A line of results.jsonl, and the same pair's of inputs.jsonl.
  void add(const Json& result, const Json& input);

  /// Without its work and its fingerprint.
  [[nodiscard]] Summary summarise() const;

 private:
  struct Group {
    std::vector<Observation> scored;
    std::size_t not_applicable = 0;
    std::size_t failed = 0;

    [[nodiscard]] Figures figures(const Range& range) const;
  };

  struct ColumnTally {
    Column column;
    Group overall;
    std::map<std::string, Group> by_editor;
    std::map<std::string, Group> by_task;
    std::string first_failure;
  };

  std::size_t pairs_ = 0;
  std::vector<ColumnTally> columns_;
  std::map<std::string, std::size_t> flags_;
};

}  // namespace editgauge
