#pragma once

#include <filesystem>

namespace editgauge {

/// The folder that holds bin, lib and share, wherever it has been moved. The build folder is one too.
std::filesystem::path installation_folder();

}  // namespace editgauge
