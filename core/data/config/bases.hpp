#pragma once

#include <filesystem>
#include <vector>

#include "config/node.hpp"

namespace editgauge {

/// Every file that `_base_` names in `root` or, at any depth, in those files: each under its name.
/// `file` is where `root` came from, if from a file.
std::vector<Member> load_bases(const NodePointer& root, const std::filesystem::path& file);

}  // namespace editgauge
