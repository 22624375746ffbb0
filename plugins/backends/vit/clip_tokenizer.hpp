#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

namespace editgauge::vit {

/// CLIP's byte-pair encoding, as transformers does it.
class ClipTokenizer {
 public:
  ClipTokenizer(const std::filesystem::path& vocabulary, const std::filesystem::path& merges);

  /// With the start and the end token. A long text is cut before the latter.
  [[nodiscard]] std::vector<std::int64_t> operator()(const std::string& text, std::size_t most_tokens) const;

 private:
  [[nodiscard]] std::vector<std::string> pieces_of(const std::string& word) const;

  std::unordered_map<std::string, std::int64_t> ids_;
  std::unordered_map<std::string, std::size_t> ranks_;  ///< of two pieces with a space between them
};

}  // namespace editgauge::vit
