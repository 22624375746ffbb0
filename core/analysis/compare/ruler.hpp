#pragma once

#include <span>
#include <string>
#include <vector>

#include "compare/join.hpp"

namespace editgauge {

/// A way in which two runs measured differently, so that a change in their scores need not be the editor's.
struct RulerChange {
  std::string field;  ///< as --allow-change names it
  std::string description;
};

/// In the fingerprints of an entry that both runs have.
std::vector<RulerChange> entry_changes(const StoredRun& baseline, const StoredRun& run, const std::string& entry);

/// In what matched pairs were measured against: one change for each field, with its count and its first pair.
std::vector<RulerChange> input_changes(const StoredRun& baseline, const StoredRun& run, std::span<const Match> matches);

/// In how many pairs the objects went to other places than in the baseline.
std::size_t moved_objects(std::span<const Match> matches);

/// Gives every change between the runs, or throws if `allowed` does not cover them all or names no field.
std::vector<RulerChange> require_same_ruler(const StoredRun& baseline, const StoredRun& run,
                                            std::span<const Match> matches, std::span<const std::string> allowed);

/// The kinds of device that an entry's models ran on, such as "cuda". They may move a score, but by rounding only.
std::string devices_of(const StoredRun& run, const std::string& entry);

}  // namespace editgauge
