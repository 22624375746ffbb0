#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sample/loader.hpp"
#include "runner/pipeline.hpp"
#include "runner/watch.hpp"

namespace editgauge {

/// A pair between the two stages. Its result has the scores that the cache had.
struct LoadedPair {
  PairResult result;
  std::optional<std::string> key;  ///< of its content, if that is known and there is a cache
  std::optional<Sample> sample;    ///< none if it is not needed, or could not be made
};

/// Takes one pair from its files to its result, through the cache. Threads may share one.
class PairScorer {
 public:
  PairScorer(Pipeline& pipeline, const Dataset& dataset, const Watch& watch);

  /// A hash of all that decides the scores, apart from the pairs.
  [[nodiscard]] std::string identity() const;

  LoadedPair load(std::size_t index);

  /// Throws only if a model cannot be loaded.
  PairResult score(LoadedPair loaded);

 private:
  void recall(LoadedPair& loaded);
  [[nodiscard]] Score compute(const Sample& sample, Step step) const;

  Pipeline& pipeline_;
  const Dataset& dataset_;
  const Watch& watch_;
  Loader loader_;
  double decoding_timeout_;
  std::chrono::milliseconds allowance_;  ///< beyond a timeout, since a locked cache must not fail a pair
  std::string facts_key_;
  std::vector<std::string> entry_keys_;
};

}  // namespace editgauge
