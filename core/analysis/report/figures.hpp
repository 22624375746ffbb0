#pragma once

#include <span>

#include "ranking/roster.hpp"

// The numbers behind the report's charts, in the shapes that assets/sections.js reads.
namespace editgauge {

/// The editors, best first, on the pairs that all of them have a score for. Null if there are not two.
Json leaderboard(const Roster& roster, const Column& column);

/// The run's tasks, worst first. Null if there are not two.
Json task_means(const StoredRun& run, const Column& column);

/// How many scores fall in each bin, for the run and, if it has the entry, for a baseline. Null without scores.
Json histogram(const StoredRun& run, const StoredRun* baseline, const Column& column);

/// The nulls, grouped by their reasons without the names of files.
Json null_reasons(const Roster& roster, const Column& column);

/// If there are several editors, the counts of those that lack a score.
Json editors_with_nulls(const Roster& roster, const Column& column);

/// Each run's mean, by editor if the runs have a few, and the places where the way of measuring changed.
Json trend(std::span<const StoredRun> runs, const Column& column);

}  // namespace editgauge
