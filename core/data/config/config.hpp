#pragma once

#include <editgauge/pipe.hpp>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/derived.hpp"
#include "config/setting.hpp"
#include "dataset/dataset.hpp"
#include "sample/request.hpp"

namespace editgauge {

/// One member of `metric_configs`. What only a pipe's declaration can check is still a Setting.
struct EntryConfig {
  std::string name;
  Origin origin;
  Setting pipe_name;
  Setting metric;
  std::vector<Setting> pipe_options;  ///< `init_config`, then `default_config`
  Setting runtime_params;
  View view;
  std::optional<Direction> direction;
  double timeout = 0;  ///< in seconds
  Decoding decoding;   ///< the config's, since it decides the entry's numbers too
};

/// One member of `prepare`.
struct PreparerConfig {
  std::string key;
  Origin origin;
  std::vector<Setting> options;  ///< the first that sets an option gives it
  double timeout = 0;            ///< in seconds
};

struct Config {
  std::string name;  ///< for messages
  std::vector<EntryConfig> entries;
  std::vector<DerivedEntry> derived;     ///< each after those that it uses
  std::vector<std::string> entry_names;  ///< of both kinds, as written
  Setting dataset;                  ///< its keys are checked, but its references are left for a command that uses it
  std::set<std::string> variables;  ///< of the environment, which its references name
  Decoding decoding;
  std::string default_precision = "auto";  ///< of the models whose own is auto
  std::vector<PreparerConfig> preparers;
  std::vector<std::string> warnings;  ///< of keys that have no effect
};

/// `--pairs`, `--edited` and `--boxes`, and the readers of `--plugin-dir`.
struct DatasetArguments {
  std::string pairs;
  std::vector<std::string> edited;
  std::string boxes;
  Readers readers;
};

/// Its path is empty if neither names one.
DatasetSettings dataset_settings(const Setting& dataset, const DatasetArguments& arguments = {});

/// Reads the first `limit` pairs of a run, and warns of what looks wrong with them.
Dataset dataset_to_run(const Config& config, const DatasetArguments& arguments, std::size_t limit, Reporter& reporter);

/// Only how to read a pair's boxes and images, for pairs that come from no file.
DatasetSettings pair_conventions(const Config& config);

/// `file` may be the name of a shipped config, or a stream such as /dev/stdin. `overrides` are `a.b.c=VALUE`, applied
/// in order. Their paths, and a stream's, start at `folder`.
Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides = {},
                   const std::filesystem::path& folder = std::filesystem::current_path());

/// The same for a config that is not in a file. Messages call it `name`.
Config parse_config(const std::string& text, const std::string& name, std::span<const std::string> overrides = {},
                    const std::filesystem::path& folder = std::filesystem::current_path());

}  // namespace editgauge
