#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/stored_run.hpp"

namespace editgauge {

/// A pair of one of a report's runs.
struct Listing {
  [[nodiscard]] const StoredPair& pair() const { return run->pairs[index]; }
  [[nodiscard]] const double* value(const Column& column) const {
    return pair().value(run->column(column.name).value());
  }
  [[nodiscard]] const Null* null(const Column& column) const { return pair().null(run->column(column.name).value()); }
  bool operator==(const Listing&) const = default;

  const StoredRun* run;
  std::size_t index;
};

/// The pairs that a report ranks and pictures: all of the last run's, and those of each other named editor from the
/// last run that has it, if that was measured in the same way. So runs may be nights of one editor, or an editor each.
struct Roster {
  explicit Roster(std::span<const StoredRun> runs);

  /// Throws if there is none of this name.
  [[nodiscard]] const Column& column(const std::string& entry) const;

  /// Gives each listing's lines too.
  void stream(const std::function<void(const Listing&, const PairLines&)>& consume) const;

  std::vector<Column> columns;
  std::vector<Listing> listings;
  std::vector<const StoredRun*> left_out;  ///< they have other editors, but were measured differently
};

/// The listings of each key, in the order of the keys' first.
std::vector<std::vector<Listing>> by_key(const Roster& roster);

/// Names each run's unnamed editor after its folder. Throws if the roster would leave out one of the runs.
Roster roster_of_editors(std::span<StoredRun> runs);

}  // namespace editgauge
