#pragma once

#include <editgauge/plugin.hpp>
#include <filesystem>

namespace editgauge {

/// Loads a plugin for good, checks its ABI, and lets it declare what it offers. Every failure names the file.
void load_plugin(const std::filesystem::path& library, Plugin& plugin);

/// From now on, a plugin that links LibTorch fails to load for this reason; with an empty one, it loads again. A
/// process can hold only one LibTorch, so this is for a host program that has another.
void refuse_libtorch(std::string reason);

}  // namespace editgauge
