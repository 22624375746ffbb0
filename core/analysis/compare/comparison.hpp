#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compare/join.hpp"
#include "compare/ruler.hpp"
#include "statistics/estimate.hpp"

namespace editgauge {

// Both are two-sided, and only one side fails the gate. Equal runs so fail it 2.5% of the time on the metrics, and 0.5%
// on each of three flags, on the editors and on the tasks.
constexpr double metric_level = 0.05;
constexpr double secondary_level = 0.01;

struct CompareSettings {
  std::map<std::string, double> min_effects;  ///< by entry; the empty name stands for all the others
  std::vector<std::string> allowed_changes;
  double max_lost = 0;            ///< of the pairs that a metric scored in the baseline
  std::optional<double> min_new;  ///< the share of the images that must be new; at 0, one of them must
};

enum class Verdict : std::uint8_t {
  no_clear_change,
  better,
  worse,
  changed,  ///< clearly, for a metric that has no direction
};

constexpr std::array<std::string_view, 4> spellings(Verdict /*tag*/) {
  return {"no_clear_change", "better", "worse", "changed"};
}

/// Of one metric, over some of the pairs that both runs scored.
struct Change {
  std::size_t pairs = 0;
  Range extremes;  ///< of the pairs' differences
  double mean_before = 0;
  double mean_after = 0;
  std::optional<Estimate> difference;  ///< after minus before; none without pairs
  double p_value = 1;                  ///< adjusted for the changes that were tested with it
  std::optional<double> detectable;    ///< the true change that would get a verdict four times in five, if any could
  bool is_clear = false;               ///< a change under --min-effect may be, and still gets no verdict
  Verdict verdict = Verdict::no_clear_change;
};

/// A pair with its two values. It has no second if it was lost.
struct Movement {
  Match match;
  double before = 0;
  std::optional<double> after;
};

struct MetricComparison {
  /// A difference with the sign that makes it positive for the better.
  [[nodiscard]] double gain(double difference) const {
    return column.direction == Direction::lower ? -difference : difference;
  }

  /// The smallest drop that the sample must be able to rule out: --min-effect, or else a share of the baseline's mean.
  [[nodiscard]] double margin() const;
  [[nodiscard]] bool is_too_small_to_tell() const;

  /// Tasks that have too few references for a verdict, though each of their pairs fell far more than any other.
  [[nodiscard]] std::vector<std::string> suspect_tasks() const;

  Column column;
  std::size_t index = 0;  ///< among the new run's columns
  double min_effect = 0;
  Change overall;
  std::map<std::string, Change> by_task;
  std::map<std::string, Change> by_editor;
  std::vector<Movement> falls;  ///< the largest first
  std::vector<Movement> lost;   ///< scored in the baseline, and missing or null now
};

/// How many edits have a flag that means "no real edit", among the pairs that both runs decoded.
struct FlagComparison {
  std::string flag;
  std::size_t pairs = 0;
  std::size_t before = 0;
  std::size_t after = 0;
  bool has_risen = false;
};

/// One condition of the gate.
struct GateCheck {
  std::string name;
  std::string failure;        ///< empty if it holds
  bool is_undecided = false;  ///< the failure is that there are too few pairs to tell
};

/// It points into the two runs.
struct Comparison {
  [[nodiscard]] bool passed() const;
  /// It did not pass, but only because there are too few pairs to tell.
  [[nodiscard]] bool is_undecided() const;

  const StoredRun* baseline = nullptr;
  const StoredRun* run = nullptr;
  std::vector<Match> matches;
  std::size_t pairs_in_both = 0;
  std::size_t images_in_both = 0;  ///< the pairs whose edit both runs could read
  std::size_t same_images = 0;     ///< those of them whose edit is the baseline's own file
  std::vector<std::string> entries_only_in_baseline;
  std::vector<std::string> entries_only_in_run;
  std::vector<RulerChange> allowed_changes;
  std::vector<MetricComparison> metrics;
  std::vector<FlagComparison> flags;
  std::vector<GateCheck> checks;
};

/// Throws if the runs have no entry or no score to compare, or were measured differently in a way that is not allowed.
Comparison compare(const StoredRun& baseline, const StoredRun& run, const CompareSettings& settings = {});

}  // namespace editgauge
