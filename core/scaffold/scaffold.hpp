#pragma once

#include <filesystem>
#include <string>

namespace editgauge {

/// NAME-pipe. Throws for a name that cannot be a file's and a CMake target's.
std::string pipe_key_for(const std::string& name);

/// Writes the project in plugins/example into `folder`, under this key. Throws, before it writes anything, if one of
/// its files is there already.
void write_plugin_project(const std::string& key, const std::filesystem::path& folder);

}  // namespace editgauge
