#pragma once

#include <array>
#include <filesystem>
#include <mutex>
#include <span>
#include <vector>

#include "results/summary.hpp"
#include "support/files.hpp"

namespace editgauge {

/// Writes a run folder. Results may come in any order: they wait in a nameless file on the same disk, and an earlier
/// run in the folder is untouched until finish().
class RunWriter {
 public:
  /// Throws if the folder cannot be written, or another run is writing it.
  RunWriter(const std::filesystem::path& folder, const Dataset& dataset, std::span<const Column> columns);

  /// Threads may call it at once.
  void add(const PairResult& result);

  /// Puts the files in input order. summary.json appears last, so a folder that has one is whole.
  void finish(const Summary& summary);

 private:
  static constexpr std::array line_files{"results.jsonl", "inputs.jsonl", "evidence.jsonl"};

  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
  };

  void copy_in_order(std::size_t file, OutputFile& destination) const;

  std::filesystem::path folder_;
  std::span<const Column> columns_;
  FileLock lock_;
  OutputFile spool_;
  std::mutex mutex_;
  std::uint64_t spooled_ = 0;
  std::vector<std::array<Extent, line_files.size()>> extents_;  ///< by the pair's index
};

}  // namespace editgauge
