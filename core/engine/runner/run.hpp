#pragma once

#include <chrono>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <vector>

#include "dataset/dataset.hpp"
#include "results/run_folder.hpp"
#include "runner/pipeline.hpp"
#include "runner/watch.hpp"

namespace editgauge {

/// One pass over a dataset into a run folder. What it has finished is in shared memory, so it may be made in a
/// supervisor and executed in one worker after another.
class Run {
 public:
  /// Throws if the folder cannot be written.
  Run(const Dataset& dataset, const std::filesystem::path& folder, std::optional<ShardOfRun> shard = {},
      std::shared_ptr<Watch> watch = std::make_shared<Watch>());

  /// Scores the pairs that are not finished yet, and writes the folder. Throws only if that or a model cannot be used.
  Summary execute(Pipeline& pipeline, Reporter& reporter);

  [[nodiscard]] Watch& watch() { return *watch_; }
  [[nodiscard]] Progress progress() const;

 private:
  /// Throws if an earlier worker has scored pairs under another.
  void hold_to(const std::string& identity);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Dataset& dataset_;
  std::vector<std::size_t> order_;
  RunFolder folder_;
  std::optional<ShardOfRun> shard_;
  std::shared_ptr<Watch> watch_;
  SharedMemory<char> identity_{64};  ///< a SHA-256 in hexadecimal
};

}  // namespace editgauge
