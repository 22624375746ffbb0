#include "config/shipped.hpp"

#include <editgauge/error.hpp>
#include <map>

#include "process/installation.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

std::map<std::string, fs::path> shipped_configs() {
  std::map<std::string, fs::path> configs;
  std::error_code absent;
  for (const fs::path& file :
       fs::recursive_directory_iterator(installation_folder() / "share/editgauge/configs", absent)) {
    if (file.extension() == ".yaml") configs[file.stem()] = file;
  }
  return configs;
}

}  // namespace

std::vector<std::string> shipped_config_names() {
  std::vector<std::string> names;
  for (const auto& [name, file] : shipped_configs()) names.push_back(name);
  return names;
}

fs::path locate_config(const fs::path& name) {
  if (name.has_parent_path() || (is_present(name) && !fs::is_directory(name))) return name;
  // Never with a suffix: a user's own sam-iou.yaml that has gone missing must not be replaced by ours.
  const auto configs = shipped_configs();
  if (const auto found = configs.find(name); found != configs.end()) return found->second;
  throw Error("{}: there is no such file, and no shipped config has that name. {}", name.string(),
              suggest(name.string(), shipped_config_names()));
}

}  // namespace editgauge
