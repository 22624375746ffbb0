#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <span>

#include "results/summary.hpp"
#include "support/files.hpp"
#include "support/shared_memory.hpp"

namespace editgauge {

/// A run folder that is being written. Results may come in any order, from threads and from forked processes: they
/// wait in a nameless file on the same disk, and an earlier run in the folder is untouched until publish().
class RunFolder {
 public:
  /// Throws if the folder cannot be written, another run is writing it, or `input` is among the files to replace.
  RunFolder(const std::filesystem::path& folder, const std::filesystem::path& input, std::size_t pairs);

  /// `index` is in the dataset, which may be only a part of the input.
  void add(std::size_t index, const PairResult& result, std::span<const Column> columns);
  void add(std::size_t index, const PairLines& text, bool is_cached = false);
  void count_passes(std::size_t encoded, std::size_t embedded) {
    shared_->images_encoded += encoded;
    shared_->images_embedded += embedded;
  }

  [[nodiscard]] bool has(std::size_t index) const { return pairs_.items()[index].is_finished; }
  [[nodiscard]] std::size_t finished() const { return shared_->finished; }

  // Once every pair has been added.
  [[nodiscard]] Summary summarise(std::span<const Column> columns) const;
  void publish(const Summary& summary) const;

 private:
  enum LineFile : std::uint8_t { results, inputs, evidence };

  struct Spooled {
    std::array<std::uint64_t, 4> bounds;  ///< of the pair's lines for the three files, one after another
    bool is_cached;
    std::atomic<bool> is_finished;  ///< set last, so that a pair that a crash cuts short is done again
  };

  struct Shared {
    std::atomic<std::uint64_t> spool_size;
    std::atomic<std::size_t> finished;
    std::atomic<std::size_t> images_encoded;
    std::atomic<std::size_t> images_embedded;
  };

  [[nodiscard]] std::string lines(const Spooled& pair, LineFile file) const;

  std::filesystem::path folder_;
  FileLock lock_;
  ScratchFile spool_;
  SharedMemory<Shared> shared_;
  SharedMemory<Spooled> pairs_;
};

/// Throws if `output` is one of the files that make up these runs.
void require_apart_from_runs(const std::filesystem::path& output, std::span<const std::filesystem::path> folders);

}  // namespace editgauge
