#pragma once

#include <filesystem>
#include <optional>

#include "results/run_folder.hpp"
#include "results/stored_run.hpp"

namespace editgauge {

/// Puts the parts of a run together, in any order. It keeps some dozens of bytes for each pair.
class Merger {
 public:
  /// As RunFolder's.
  Merger(const std::filesystem::path& folder, const std::filesystem::path& input, std::size_t pairs);

  /// `part` needs only its summary. Throws if it is damaged, repeats a pair, or was not measured as the first was.
  void add(const StoredRun& part);

  [[nodiscard]] Progress progress(std::string_view task) const;

  /// Throws unless every pair has come.
  [[nodiscard]] Summary publish(double seconds) const;

 private:
  std::size_t pairs_;
  RunFolder folder_;
  std::optional<StoredRun> first_;
  Work work_;
};

/// Throws unless the two have the same entries with the same fingerprints, but for paths and the numbers of GPUs.
void require_alike(const StoredRun& first, const StoredRun& other);

}  // namespace editgauge
