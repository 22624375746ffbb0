#pragma once

#include <span>
#include <vector>

#include "config/config.hpp"
#include "runner/entry.hpp"

namespace editgauge {

/// A run's columns in the config's order: the entries that pipes score, and those that formulas make of them.
class ColumnPlan {
 public:
  ColumnPlan() = default;

  /// Where a command has dropped some of the config's entries, the formulas that use them go too.
  ColumnPlan(const Config& config, std::span<const Entry> entries);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  /// The columns' names, and the formulas.
  [[nodiscard]] std::string identity() const;

  /// From a score for each entry to one for each column.
  [[nodiscard]] std::vector<Score> complete(std::vector<Score> scores) const;

  /// The same for fingerprints by name.
  [[nodiscard]] Json complete(const Json& fingerprints) const;

 private:
  struct Step {
    DerivedEntry entry;
    std::vector<std::size_t> terms;  ///< places among the entries and then the steps
  };

  static Score derive(const Step& step, std::span<const Score> scores);

  std::vector<Step> steps_;
  std::vector<Column> columns_;
  std::vector<std::size_t> sources_;  ///< for each column, such a place
};

}  // namespace editgauge
