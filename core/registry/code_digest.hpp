#pragma once

#include <filesystem>
#include <string>

namespace editgauge {

/// Changes when the code of a loaded library does: it hashes the file, and the libraries that it links directly.
/// The C and C++ runtimes are left out, and one over 32 MB, such as LibTorch, counts by its size.
std::string code_digest(const std::filesystem::path& library);

/// The same for editgauge's own library, which decodes the images.
const std::string& core_digest();

}  // namespace editgauge
