#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "registry/registry.hpp"

namespace editgauge {

enum class PluginKind : std::uint8_t { pipe, preparer, backend, python_pipe, python_preparer };

/// NAME-pipe for a pipe, and NAME for the others. Throws if it cannot be a file's name, or is taken.
std::string key_for(PluginKind kind, const std::string& name, const Registry& registry);

/// NAME_pipe or NAME_preparer. Throws if Python could not import that.
std::string module_for(PluginKind kind, const std::string& name);

/// Copies the kind's example from `plugins` into `folder`, under this key or module. Throws, before it writes anything,
/// if one of the files is there already.
void write_plugin_project(PluginKind kind, const std::string& key, const std::filesystem::path& folder);

}  // namespace editgauge
