#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace editgauge::objects {

/// The `init_config` of the entries whose pipe declares search_options(). If they differ, `name` must choose one.
Options search_in(const Config& config, const std::string& name,
                  const std::vector<std::filesystem::path>& plugin_folders);

/// The search that `file` has stored, checked as a config's is, after overrides of the form `search.KEY=VALUE`.
Options stored_search(const Json& options, const std::filesystem::path& file,
                      std::span<const std::string> overrides = {});

}  // namespace editgauge::objects
