#pragma once

#include <filesystem>
#include <string>

namespace editgauge {

/// UTF-8, or UTF-16 with its byte order mark, with any line ends, also from a pipe. Gives valid UTF-8 with '\n' after
/// each line and no mark. Throws for anything else, and for a line past the limit.
std::string read_text(const std::filesystem::path& path);

/// The same for bytes in memory. Messages call them `name`.
std::string decode_text(std::string bytes, const std::string& name);

}  // namespace editgauge
