// How often the gate fails equal runs, and how often it catches a small drop. Prints the table of
// docs/reference/gate.md, and exits with 1 if a rate is out of bounds.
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
/// decides how many of them come out unchanged. There are eight tasks of unlike sizes, and the rarest is the noisiest.
void fill_with_equal_nights(Trial& trial, std::size_t pairs) {
  const std::vector<double> typical(trial.runs[0].columns.size(), 2.5);
  for (std::size_t reference = 0; trial.runs[0].pairs.size() < pairs; ++reference) {
    const auto edits = std::min(1 + static_cast<std::size_t>(8 * trial.uniform()), pairs - trial.runs[0].pairs.size());
    const std::vector<double> difficulty = trial.scatter(typical, 1);
    const int task = static_cast<int>(8 * std::sqrt(trial.uniform()));
    for (StoredRun& run : trial.runs) {
      const std::vector<double> luck = trial.scatter(difficulty, 0.7);
      const double chance_of_no_edit = trial.uniform() < 0.1 ? 0.3 : 0.02;
      for (std::size_t edit = 0; edit < edits; ++edit) {
        StoredPair& pair = add_pair(run, reference, squashed(trial.scatter(luck, task == 0 ? 2 : 0.7)));
        pair.text.task = std::to_string(task);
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

/// Pairs in ten tasks, of which one loses half of the first metric while the others gain as much in all.
void fill_with_a_collapse(Trial& trial, std::size_t pairs) {
  const std::vector<double> typical(trial.runs[0].columns.size(), 1);
  for (std::size_t reference = 0; reference < pairs; ++reference) {
    const std::vector<double> before = squashed(trial.scatter(typical, 0.6));
    std::vector<double> after = trial.scatter(before, 0.03);
    after.front() += reference % 10 == 0 ? -before.front() / 2 : 0.04;
    for (double& value : after) value = std::clamp(value, 0.0, 1.0);
    add_pair(trial.runs[0], reference, before);
    add_pair(trial.runs[1], reference, after).text.task = std::to_string(reference % 10);
  }
}

struct Percentages {
  double failed;
  double undecided;
};

Percentages simulate(void (*fill)(Trial&, std::size_t), std::size_t pairs, std::size_t metrics) {
  std::atomic<int> failed = 0;
  std::atomic<int> undecided = 0;
  in_parallel(trials, available_cores(), [&](std::size_t index) {
    Trial trial((pairs * 10 + metrics) * trials + index, metrics);
    fill(trial, pairs);
    const Comparison comparison = compare(trial.runs[0], trial.runs[1]);
    if (!comparison.passed()) ++(comparison.is_undecided() ? undecided : failed);
  });
  return {100.0 * failed / trials, 100.0 * undecided / trials};
}

}  // namespace
}  // namespace editgauge::test

int main() {
  using namespace editgauge::test;
  bool holds = true;
  fmt::print("| runs | pairs | one metric | five metrics |\n|---|--:|--:|--:|\n");
  for (const auto& [name, fill] : {std::pair("equal", &fill_with_equal_nights),
                                   {"a drop of 0.01", &fill_with_a_drop},
                                   {"one task of ten halves", &fill_with_a_collapse}}) {
    for (const std::size_t pairs : {20U, 50U, 200U, 2000U}) {
      fmt::print("| {} | {} |", name, pairs);
      for (const std::size_t metrics : {1U, 5U}) {
        const auto [failed, undecided] = simulate(fill, pairs, metrics);
        // With enough pairs, equal runs that the gate cannot tell apart are false alarms too.
        holds = holds && (fill == &fill_with_equal_nights ? failed + (pairs < 200 ? 0 : undecided) <= most_false_alarms
                                                          : pairs < 200 || failed >= least_caught);
        fmt::print(" {:.1f}% ({:.1f}%) |", failed, undecided);
      }
      fmt::print("\n");
    }
  }
  return holds ? 0 : 1;
}
