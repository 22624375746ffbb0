#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "results/summary.hpp"

namespace editgauge {

/// Keeps the little of each result that the summary needs. The order in which results come makes no difference.
class Tally {
 public:
  Tally(const Dataset& dataset, std::span<const Column> columns);

  void add(const PairResult& result);
  [[nodiscard]] std::vector<MetricSummary> summarise() const;

 private:
  struct Cell {
    double value = 0;
    std::optional<NullKind> null = NullKind::failed;
  };

  struct ColumnTally {
    Column column;
    std::vector<Cell> cells;  ///< by the pair's index
    std::size_t first_failed_index;
    std::string first_failure;
  };

  [[nodiscard]] Figures figures_of(const ColumnTally& tally, std::span<const std::size_t> indices) const;

  const Dataset& dataset_;
  std::vector<ColumnTally> columns_;
  std::vector<std::uint64_t> references_;  ///< by the pair's index: the start of its reference's hash
};

}  // namespace editgauge
