#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ranking/roster.hpp"

namespace editgauge {

/// What people said of one edit, or of two edits of one key. A vote is 1 for `edit`, -1 for `rival`, and 0 for a tie.
struct Opinion {
  [[nodiscard]] double mean() const;

  /// What the entry says instead, signed so that more is better. Of two edits, it is the first's lead.
  [[nodiscard]] std::optional<double> merit(const Column& column) const;

  Listing edit;
  std::optional<Listing> rival;
  std::vector<double> values;  ///< one for each rater
};

struct Scale {
  [[nodiscard]] bool is_of_votes() const { return opinions.front().rival.has_value(); }

  std::string name;
  std::vector<Opinion> opinions;  ///< never empty
};

/// Reads ratings or votes, and finds their edits in the roster. Warns of those that it lacks, and throws if that is
/// all. Unless `wanted` is empty, only those scales count.
std::vector<Scale> read_opinions(const std::filesystem::path& file, std::span<const std::string> wanted,
                                 const Roster& roster, Reporter& reporter);

}  // namespace editgauge
