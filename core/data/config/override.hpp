#pragma once

#include <span>
#include <string>

#include "config/node.hpp"

namespace editgauge {

/// `root` with one `--set a.b.c=VALUE` applied. Other places that alias or refer to a value inside the path keep
/// theirs. New keys may appear only below `checked_keys`, and in a mapping that an entry refers to as a whole:
/// anywhere else, nothing would notice a misspelt one.
NodePointer apply_override(const NodePointer& root, const std::string& assignment,
                           std::span<const std::string> checked_keys, const std::filesystem::path& folder);

}  // namespace editgauge
