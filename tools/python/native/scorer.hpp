#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "dataset/row.hpp"
#include "runner/pair_scorer.hpp"
#include "source.hpp"

namespace editgauge::python {

/// Scores rows as a pairs file has them, whose images may be in memory. Once it is loaded, threads may share it.
class Scorer {
 public:
  /// Gives the entries' fingerprints, and how many pairs to score at once.
  Json load(const Source& source, const PipelineSettings& settings, bool with_flags);

  /// Loads only the pipe of the config's one entry, and gives the names of its metrics.
  Json load_pipe(const Source& source, const PipelineSettings& settings);

  /// The pair's line of results.jsonl, with its lines of evidence.jsonl under `evidence`. After load_pipe(), `call` is
  /// a config whose one entry names that pipe.
  Json score(const Row& row, const PairImages& images, const std::optional<Source>& call);

 private:
  struct Call {
    Entry entry;
    std::optional<PairScorer> scorer;
  };

  Pair read(const Row& row, const PairImages& images);
  Call& call_for(const Source& source);

  DatasetSettings conventions_;
  Dataset dataset_;
  std::optional<Pipeline> pipeline_;
  std::optional<PairScorer> scorer_;
  std::shared_ptr<Watch> watch_ = std::make_shared<Watch>();
  std::mutex mutex_;  ///< over the two below
  std::optional<RowReader> reader_;
  std::map<std::string, std::unique_ptr<Call>> calls_;
};

}  // namespace editgauge::python
