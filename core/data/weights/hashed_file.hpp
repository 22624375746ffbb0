#pragma once

#include <editgauge/checkpoint.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace editgauge {

/// One of a model's files, or a checkpoint with its shards.
class HashedFile {
 public:
  /// Throws if it cannot be read, or if it lies in the Hub's cache and no longer matches its name there.
  HashedFile(const std::filesystem::path& path, bool is_checkpoint);

  [[nodiscard]] const std::optional<Checkpoint>& checkpoint() const { return checkpoint_; }
  [[nodiscard]] const std::string& sha256() const { return sha256_; }

  /// Throws if it no longer holds what was hashed, as when a training job has saved over it.
  void confirm() const;

 private:
  [[nodiscard]] std::string current_stamp() const;
  [[nodiscard]] std::vector<std::string> current_hashes() const;

  std::vector<std::filesystem::path> parts_;
  std::string stamp_;  ///< from before anything was read
  std::optional<Checkpoint> checkpoint_;
  std::string sha256_;
};

}  // namespace editgauge
