#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>

#include "dataset/dataset.hpp"

namespace editgauge {

/// Writes each key's source and mask as files, and pairs.jsonl with their text. The folder must be new or empty.
/// Warns and gives false if some could not be written.
bool extract(const Dataset& dataset, const std::filesystem::path& folder, Reporter& reporter);

}  // namespace editgauge
