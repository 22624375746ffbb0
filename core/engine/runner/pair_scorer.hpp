#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/pipeline.hpp"
#include "runner/watch.hpp"
#include "sample/loader.hpp"
#include "support/permit.hpp"

namespace editgauge {

/// A pair between loading and scoring.
struct LoadedPair {
  PairResult result;               ///< it has its scores if all were cached, or the pair could not be loaded
  std::optional<std::string> key;  ///< of its content, if that is known and there is a cache
  std::optional<Sample> sample;    ///< none if it is not needed, or could not be made
  std::string failure;             ///< why it could not be made
};

struct ScorerSettings {
  bool flags = true;                   ///< look for shifts, blank pictures and the like
  bool keeps_sample = false;           ///< decode even a pair whose scores are all cached
  std::span<const Entry> entries;      ///< in place of the pipeline's
  std::shared_ptr<const Watch> watch;  ///< a supervisor's, if there is one
};

/// The one way from a pair to its result: read, look up, decode, flag, prepare, score and keep. Threads may share one.
class PairScorer {
 public:
  /// The pipeline's models must be prepared. Of the dataset it uses only how to read a pair.
  PairScorer(Pipeline& pipeline, const Dataset& dataset, ScorerSettings settings = {});

  /// A hash of all that decides the scores, apart from the pairs.
  [[nodiscard]] std::string identity() const;

  /// The work that needs no model. `held` has those of the pair's images that are in memory. The result points to
  /// `pair`.
  LoadedPair load(const Pair& pair, PairImages held = {});

  /// Once for a pair. Leaves the sample as the pipes saw it. Throws only if a model cannot be loaded, or for a
  /// FatalError.
  void score(LoadedPair& loaded);

  /// Both steps.
  PairResult operator()(const Pair& pair, PairImages held = {});

 private:
  [[nodiscard]] std::string facts_key(const PairText& text) const;
  [[nodiscard]] std::string score_key(std::size_t entry, const PairText& text, const Json& prepared) const;
  [[nodiscard]] bool recall(LoadedPair& loaded) const;
  void ask_pipes(LoadedPair& loaded);
  [[nodiscard]] std::vector<std::optional<Null>> prepare(Sample& sample, PairResult& result) const;
  [[nodiscard]] Json findings_of(const PreparationStep& preparer, const Sample& sample, Step step) const;
  /// Threads beyond the pipeline's scorers are there to wait for servers. This keeps them from the cores.
  [[nodiscard]] std::optional<Permit> permit_for(const Instance& instance) const;
  [[nodiscard]] Score compute(const Sample& sample, Step step) const;

  Pipeline& pipeline_;
  ScorerSettings settings_;
  Loader loader_;
  double decoding_timeout_ = 0;
  std::chrono::milliseconds allowance_;  ///< beyond a timeout, since a locked cache must not fail a pair
  std::vector<std::string> keys_;        ///< of the entries, and then of the preparers
  bool gives_columns_;                   ///< and so the pipeline's formulas too
  mutable std::counting_semaphore<> cores_;
};

}  // namespace editgauge
