#pragma once

#include "config/config.hpp"
#include "ranking/votes.hpp"
#include "registry/registry.hpp"

// A match is scored as a pair, whose edit is the first editor's and whose target is the second's.
namespace editgauge {

/// Without the preparers, and with `pairwise` set for each pipe that has that option. Entries that do not compare two
/// edits are left out. Throws if none does.
Config config_for_matches(Config config, const Registry& registry, Reporter& reporter);

class Matches {
 public:
  /// For each key, each two of its editors. In one order, the first is the one whose name comes first.
  Matches(const Dataset& edits, bool in_both_orders, Reporter& reporter);

  [[nodiscard]] const Dataset& dataset() const { return dataset_; }

  /// From the run of dataset(). A verdict counts only if its other order has one too. Warns of a judge that goes by
  /// position.
  [[nodiscard]] std::vector<Vote> votes(const StoredRun& run, Reporter& reporter) const;

 private:
  void add(const Dataset& edits, const Pair& first, const Pair& second);

  Dataset dataset_;
  std::size_t orders_;
  std::vector<std::pair<std::string, std::string>> editors_;  ///< of each match
};

}  // namespace editgauge
