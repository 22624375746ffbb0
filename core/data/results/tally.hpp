#pragma once

#include <deque>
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
  enum class Outcome : std::uint8_t { scored, not_applicable, failed };

  /// The numbers of some pairs.
  using Group = std::vector<std::size_t>;

  struct ColumnTally {
    Column column;
    std::deque<Outcome> outcomes;
    std::deque<double> values;
    std::string first_failure;
  };

  [[nodiscard]] Figures figures(const ColumnTally& tally, const Group& group) const;

  std::vector<ColumnTally> columns_;
  std::deque<std::uint64_t> clusters_;
  Group all_;
  std::map<std::string, Group> by_editor_;
  std::map<std::string, Group> by_task_;
  std::map<std::string, std::size_t> flags_;
};

}  // namespace editgauge
