#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace editgauge::python {

/// What editgauge/_config.py knows of a config.
struct Source {
  [[nodiscard]] Config read() const {
    return text ? parse_config(*text, name.string(), overrides, folder) : load_config(name, overrides, folder);
  }

  std::filesystem::path name;  ///< of a file or a shipped config, unless there is text
  std::optional<std::string> text;
  std::vector<std::string> overrides;
  std::filesystem::path folder;
};

}  // namespace editgauge::python
