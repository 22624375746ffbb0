#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace editgauge::objects {

struct ConfiguredSearch {
  Options options;
  Decoding decoding;
};

/// The `init_config` of the entries whose pipe declares search_options(). If they differ, `name` must choose one.
ConfiguredSearch search_in(const Config& config, const std::string& name,
                           const std::vector<std::filesystem::path>& plugin_folders);

/// The search that `file` has stored, checked as a config's is, after overrides of the form `search.KEY=VALUE`.
Options stored_search(const Json& options, const std::filesystem::path& file,
                      std::span<const std::string> overrides = {});

/// Whether two searches name their model alike. The device does not count.
bool name_one_model(const Json& first, const Json& second);

/// "KEY=VALUE" for each option of `earlier` that `later` changes.
std::vector<std::string> changed_options(const Json& earlier, const Json& later);

}  // namespace editgauge::objects
