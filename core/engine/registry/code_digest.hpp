#pragma once

#include <filesystem>
#include <string>

namespace editgauge {

/// Changes when the code of a loaded library does: it hashes the file, and the libraries that it links directly.
/// The C and C++ runtimes are left out, and one over 32 MB, such as LibTorch, counts by its size.
std::string code_digest(const std::filesystem::path& library);

/// The same for the part of editgauge that can change a score or a flag: the sources that turn files into what a pipe
/// sees, and the libraries that decode images. A release that changes only the rest keeps every cached score.
const std::string& core_digest();

}  // namespace editgauge
