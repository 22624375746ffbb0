#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace editgauge {

/// What people said of edits, on one scale: by key and editor, a value for each rater. The editor may be empty.
struct RatedScale {
  std::string name;
  std::map<std::pair<std::string, std::string>, std::vector<double>> ratings;
};

/// Throws for one that is not present.
void require_scales(const std::filesystem::path& file, std::span<const std::string> wanted,
                    std::span<const std::string> present);

/// Whether the file has a `winner`, so that read_votes() is for it.
bool holds_votes(const std::filesystem::path& file);

/// A table or JSON of key, optional editor and rater, and a column for each scale. Columns of text are no scales.
/// Unless `wanted` is empty, only those columns are read.
std::vector<RatedScale> read_ratings(const std::filesystem::path& file, std::span<const std::string> wanted,
                                     Reporter& reporter);

}  // namespace editgauge
