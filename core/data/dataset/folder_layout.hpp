#pragma once

#include <filesystem>
#include <vector>

#include "dataset/editors.hpp"

namespace editgauge {

// A folder of pairs has ref/, and either edited/ or a subfolder for each editor. It may have mask/ and target/.
// Files belong together when their names are equal but for the suffix.

/// One for each reference, without its edited image.
PairList pairs_in_folder(const std::filesystem::path& folder, Reporter& reporter);

std::vector<Editor> editors_in_folder(const std::filesystem::path& folder, Reporter& reporter);

}  // namespace editgauge
