#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "api/names.hpp"
#include "ranking/roster.hpp"

namespace editgauge {

enum class Winner : std::uint8_t { a, b, tie };

constexpr std::array<std::string_view, 3> spellings(Winner /*tag*/) { return {"a", "b", "tie"}; }

/// One verdict on two editors' edits.
struct Vote {
  std::string dimension;  ///< what was asked, such as quality
  std::string key;
  std::string a;
  std::string b;
  Winner winner = Winner::tie;
};

/// By the sign of what A has over B.
inline Winner winner_by(double lead, double tie_margin = 0) {
  return lead > tie_margin ? Winner::a : lead < -tie_margin ? Winner::b : Winner::tie;
}

/// A table or JSON of key, a, b and winner, or GEditBench v2's lines. A row without a dimension gets `dimension`.
std::vector<Vote> read_votes(const std::filesystem::path& file, const std::string& dimension, Reporter& reporter);

/// A vote for each key and each two editors that have a score for it.
std::vector<Vote> votes_by_metric(const Roster& roster, const std::string& entry, double tie_margin);

std::string as_json_lines(std::span<const Vote> votes);

}  // namespace editgauge
