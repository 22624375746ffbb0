#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "dataset/row.hpp"
#include "sample/loader.hpp"
#include "runner/pipeline.hpp"
#include "source.hpp"

namespace editgauge::python {

/// Scores rows as a pairs file has them, whose images may be in memory. Once it is loaded, threads may share it.
class Scorer {
 public:
  /// Gives the entries' fingerprints, and how many pairs to score at once.
  Json load(const Source& source, const PipelineSettings& settings);

  /// Loads only the pipe of the config's one entry, and gives the names of its metrics.
  Json load_pipe(const Source& source, const PipelineSettings& settings);

  /// The pair's line of results.jsonl, with its lines of evidence.jsonl under `evidence`.
  Json score(const Row& row, const HeldImages& images, bool with_flags);

  /// The same by the one entry of this config, which names the pipe that was loaded.
  Json score(const Row& row, const HeldImages& images, const Source& source);

 private:
  Pair read(const Row& row, const HeldImages& images);
  const Entry& side_entry(const Source& source);

  /// `measure` gives a score for each column.
  template <class Measure>
  Json score_with(const Row& row, const HeldImages& images, std::span<const Column> columns, Measure measure);

  DatasetSettings settings_;
  Dataset dataset_;
  std::optional<Pipeline> pipeline_;
  std::mutex mutex_;  ///< over the two below
  std::optional<RowReader> reader_;
  std::map<std::string, Entry> side_entries_;
};

}  // namespace editgauge::python
