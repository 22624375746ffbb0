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

/// CSV: SC, PQ and O for each editor, language, subset and task, and their means over the tasks.
std::string as_gedit_bench(const Roster& roster);

/// CSV: the score for each editor and type of edit, and overall.
std::string as_imgedit(const Roster& roster);

/// CSV: each entry's mean for each editor and task, and overall. Only pairs with all scores count.
std::string as_emu_edit(const Roster& roster);

/// The columns of results.csv, for Reader::write.
Json as_columns(const Roster& roster);

/// JSON: pairs of a better and a worse edit, by GEditBench v2's rules. `rules_file` has its thresholds, or is empty.
std::string as_preferences(const Roster& roster, const std::filesystem::path& rules_file, bool only_head_and_tail);

std::string as_markdown_leaderboard(const Roster& roster);
std::string as_latex_leaderboard(const Roster& roster);

inline const Json& fingerprint_of(const Listing& listing, const Column& column) {
  return listing.run->summary.at("fingerprint").at(column.name);
}

}  // namespace editgauge
