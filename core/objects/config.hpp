#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace editgauge::objects {

/// The `init_config` of the entries whose pipe declares search_options(). If they differ, `name` must choose one.
Options search_in(const Config& config, const std::string& name,
                  const std::vector<std::filesystem::path>& plugin_folders);

}  // namespace editgauge::objects
