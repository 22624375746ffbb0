#pragma once

#include <filesystem>
#include <span>

#include "results/pair_result.hpp"
#include "sample/sample.hpp"

namespace editgauge {

/// Throws unless `file` has the suffix of a picture that can be written, and is none of `inputs`.
void require_picture_path(const std::filesystem::path& file, std::span<const std::string> inputs);

/// Draws one pair as the report does, with a row for each set of masks.
void write_sheet(const std::filesystem::path& file, const Sample& sample, std::span<const Score> scores,
                 std::span<const Column> columns, const Json& fingerprints);

}  // namespace editgauge
