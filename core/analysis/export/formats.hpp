#pragma once

#include <string>

#include "ranking/roster.hpp"

// Each gives the text of one file.
namespace editgauge {

/// JSON Lines: for each key, its editors' scores by scope.
std::string as_geditbench(const Roster& roster);

/// CSV: for each key, a column for each editor and metric.
std::string as_pie_bench(const Roster& roster);

/// The images with their boxes, and with the masks of `entry`; by default, of the first entry that segments the edit.
std::string as_coco(const Roster& roster, const std::string& entry);

/// JSON Lines: a pairs file, with what the preparers found as the pairs' own boxes.
std::string as_pairs(const Roster& roster);

std::string as_markdown_leaderboard(const Roster& roster);
std::string as_latex_leaderboard(const Roster& roster);

/// The listings of each key, in the order of the keys' first.
inline std::vector<std::vector<Listing>> by_key(const Roster& roster) {
  std::map<std::string_view, std::size_t> places;
  std::vector<std::vector<Listing>> groups;
  for (const Listing& listing : roster.listings) {
    const auto [place, is_new] = places.try_emplace(listing.pair().key, groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(listing);
  }
  return groups;
}

inline const Json& fingerprint_of(const Listing& listing, const Column& column) {
  return listing.run->summary.at("fingerprint").at(column.name);
}

}  // namespace editgauge
