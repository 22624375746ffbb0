#pragma once

#include <filesystem>

#include "dataset/pair.hpp"
#include "support/reporter.hpp"

namespace editgauge {

/// Reads JSON Lines. A malformed row is kept, to become a null. Throws if a pair is repeated, or if no row is sound.
Dataset read_dataset(const std::filesystem::path& file, Reporter& reporter);

}  // namespace editgauge
