// How often the gate fails equal runs, and how often it catches a small drop. Prints the table of docs/compare.md, and
// exits with 1 if a rate is out of bounds.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <random>

#include "compare/comparison.hpp"
#include "made_runs.hpp"
#include "support/cores.hpp"
#include "support/stages.hpp"

namespace editgauge::test {
namespace {

constexpr std::size_t trials = 1000;
constexpr double most_false_alarms = 5;
constexpr double least_caught = 95;

/// Boost's distributions, unlike the standard library's, give the same numbers everywhere.
struct Trial {
  Trial(std::size_t seed, std::size_t metrics) : engine(seed) {
    std::vector<std::string> entries;
    while (entries.size() < metrics) entries.push_back(std::to_string(entries.size()));
    runs = {made_run("baseline", entries), made_run("new", entries)};
  }

  double normal() { return boost::random::normal_distribution<>()(engine); }
  double uniform() { return boost::random::uniform_01<>()(engine); }

  /// One for each metric, around `centres`.
  std::vector<double> scatter(std::vector<double> centres, double deviation) {
    for (double& value : centres) value += deviation * normal();
    return centres;
  }

  std::mt19937_64 engine;
  std::array<StoredRun, 2> runs;
};

/// Mostly near 1, with a long tail towards 0, as IoUs are.
std::vector<double> squashed(std::vector<double> values) {
  for (double& value : values) value = 1 / (1 + std::exp(-value));
  return values;
}

/// Each night has its own luck with a reference, which all its edits share and which is half of the noise. It also
/// decides how many of them come out unchanged.
void fill_with_equal_nights(Trial& trial, std::size_t pairs) {
  const std::vector<double> typical(trial.runs[0].columns.size(), 2.5);
  for (std::size_t reference = 0; trial.runs[0].pairs.size() < pairs; ++reference) {
    const auto edits = std::min(1 + static_cast<std::size_t>(8 * trial.uniform()), pairs - trial.runs[0].pairs.size());
    const std::vector<double> difficulty = trial.scatter(typical, 1);
    for (StoredRun& run : trial.runs) {
      const std::vector<double> luck = trial.scatter(difficulty, 0.7);
      const double chance_of_no_edit = trial.uniform() < 0.1 ? 0.3 : 0.02;
      for (std::size_t edit = 0; edit < edits; ++edit) {
        StoredPair& pair = add_pair(run, reference, squashed(trial.scatter(luck, 0.7)));
        if (trial.uniform() >= chance_of_no_edit) continue;
        pair.flags = {"unchanged"};
        if (trial.uniform() < 0.5) pair.flags.emplace_back("identical");
      }
    }
  }
}

/// Independent pairs, of which the first metric falls by 0.01 under paired noise of 0.03.
void fill_with_a_drop(Trial& trial, std::size_t pairs) {
  const std::vector<double> typical(trial.runs[0].columns.size(), 1);
  for (std::size_t reference = 0; reference < pairs; ++reference) {
    const std::vector<double> before = squashed(trial.scatter(typical, 0.6));
    std::vector<double> after = trial.scatter(before, 0.03);
    after.front() -= 0.01;
    for (double& value : after) value = std::clamp(value, 0.0, 1.0);
    add_pair(trial.runs[0], reference, before);
    add_pair(trial.runs[1], reference, after);
  }
}

double percent_failed(void (*fill)(Trial&, std::size_t), std::size_t pairs, std::size_t metrics) {
  std::atomic<int> failed = 0;
  in_parallel(trials, available_cores(), [&](std::size_t index) {
    Trial trial((pairs * 10 + metrics) * trials + index, metrics);
    fill(trial, pairs);
    if (!compare(trial.runs[0], trial.runs[1]).passed()) ++failed;
  });
  return 100.0 * failed / trials;
}

}  // namespace
}  // namespace editgauge::test

int main() {
  using namespace editgauge::test;
  bool holds = true;
  fmt::print("| runs | pairs | one metric | five metrics |\n|---|--:|--:|--:|\n");
  for (const bool has_drop : {false, true}) {
    for (const std::size_t pairs : {20U, 50U, 200U, 2000U}) {
      fmt::print("| {} | {} |", has_drop ? "a drop of 0.01" : "equal", pairs);
      for (const std::size_t metrics : {1U, 5U}) {
        const double percent = percent_failed(has_drop ? fill_with_a_drop : fill_with_equal_nights, pairs, metrics);
        holds = holds && (has_drop ? pairs < 200 || percent >= least_caught : percent <= most_false_alarms);
        fmt::print(" {:.1f}% |", percent);
      }
      fmt::print("\n");
    }
  }
  return holds ? 0 : 1;
}
