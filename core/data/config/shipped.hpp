#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace editgauge {

/// Of the configs that come with editgauge: NAME.yaml, or NAME/NAME.yaml if it has data beside it.
std::vector<std::string> shipped_config_names();

/// `name` if that is a file, and else the shipped config of that name. Throws for a bare name that is neither.
std::filesystem::path locate_config(const std::filesystem::path& name);

}  // namespace editgauge
