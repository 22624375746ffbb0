#pragma once

#include <editgauge/pipe.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/setting.hpp"

namespace editgauge {

/// One member of `metric_configs`. What only a pipe's declaration can check is still a Setting.
struct EntryConfig {
  std::string name;
  Origin origin;
  Setting pipe_name;
  Setting metric;
  std::vector<Setting> pipe_options;  ///< `init_config`, then `default_config`
  Setting runtime_params;
  Scope scope = Scope::all;
  std::optional<Direction> direction;
};

struct Config {
  std::vector<EntryConfig> entries;
  std::optional<std::filesystem::path> pairs;
};

/// `overrides` are `a.b.c=VALUE`, applied in order.
Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides = {});

/// The same for a config that is not in a file. Messages call it `name`; its paths start at the working directory.
Config parse_config(const std::string& text, const std::string& name, std::span<const std::string> overrides = {});

}  // namespace editgauge
