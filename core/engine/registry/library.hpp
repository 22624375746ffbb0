#pragma once

#include <editgauge/plugin.hpp>
#include <filesystem>

namespace editgauge {

/// Loads a plugin for good, checks its ABI, and lets it declare what it offers. Every failure names the file.
void load_plugin(const std::filesystem::path& library, Plugin& plugin);

}  // namespace editgauge
