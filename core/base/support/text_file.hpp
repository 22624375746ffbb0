#pragma once

#include <filesystem>
#include <string>

namespace editgauge {

struct TextFile {
  std::string text;    ///< valid UTF-8, with '\n' after each line and no byte order mark
  std::string advice;  ///< a warning, if the encoding had to be guessed
};

/// Reads UTF-8 and UTF-16 with any line ends, also from a pipe. A line that is neither is taken for Windows-1252, which
/// Excel's plain "CSV" is. Throws for a file that is not text, or has a line past the limit.
TextFile read_text(const std::filesystem::path& path);

/// The same for bytes in memory. Messages call them `name`.
TextFile decode_text(std::string bytes, const std::string& name);

}  // namespace editgauge
