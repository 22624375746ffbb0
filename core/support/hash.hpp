#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace editgauge {

// All in lower-case hexadecimal.

std::string sha256(std::string_view bytes);
std::string sha256(const File& file);

/// The name that git gives to a file's content.
std::string git_blob_id(const File& file);

}  // namespace editgauge
