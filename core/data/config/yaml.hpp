#pragma once

#include <filesystem>
#include <string>

#include "config/node.hpp"

namespace editgauge {

/// Parses one YAML document, with its aliases and merge keys applied. `origin.place` gains each value's line.
NodePointer parse_yaml(const std::string& text, const Origin& origin);
NodePointer read_yaml(const std::filesystem::path& file);

/// A value from the command line or the environment: YAML if it is a flow list or mapping, quoted, or null, and
/// otherwise the text as it stands, so that a path may hold ": " or " #".
NodePointer parse_yaml_value(const std::string& text, const Origin& origin, bool substitutes);

}  // namespace editgauge
