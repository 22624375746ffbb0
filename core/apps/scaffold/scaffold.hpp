#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "registry/registry.hpp"

namespace editgauge {

enum class PluginKind : std::uint8_t { pipe, preparer, backend };

/// NAME-pipe for a pipe, and NAME for a back end. Throws if it cannot be a file's name, or is taken.
std::string key_for(PluginKind kind, const std::string& name, const Registry& registry);

/// Copies plugins/example or plugins/backends/grabcut into `folder`, under this key. Throws, before it writes anything,
/// if one of the files is there already.
void write_plugin_project(PluginKind kind, const std::string& key, const std::filesystem::path& folder);

}  // namespace editgauge
