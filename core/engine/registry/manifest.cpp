#include "registry/manifest.hpp"

#include <algorithm>

#include "config/setting.hpp"
#include "config/yaml.hpp"
#include "support/text.hpp"

namespace editgauge {

std::filesystem::path manifest_of(const std::filesystem::path& library) {
  return std::filesystem::path(library).replace_extension(".backends.yaml");
}

Manifest read_manifest(const std::filesystem::path& library) {
  using Keys = std::vector<std::string>;
  const Setting manifest(read_yaml(manifest_of(library)));
  if (const Setting version = manifest["format_version"]; version.text("1") != "1")
    version.reject("1 for this editgauge");
  manifest.allow_only(Keys{"format_version", "backends", "readers", "if_missing"});

  const auto list = [&](const char* key) {
    return manifest[key].empty() ? std::vector<Setting>() : manifest[key].items();
  };

  std::vector<ReaderDeclaration> readers;
  for (const Setting& listed : list("readers")) {
    listed.allow_only(Keys{"key", "help", "suffixes"});
    readers.push_back(
        {.key = listed["key"].text(), .help = listed["help"].text(), .suffixes = listed["suffixes"].texts()});
  }
  std::vector<RegisteredBackend> backends;
  for (const Setting& listed : list("backends")) {
    listed.allow_only(Keys{"interface", "key", "known_tensors", "suffixes", "files"});
    backends.push_back({listed["interface"].text(), listed["key"].text(), listed["known_tensors"].texts(),
                        listed["suffixes"].texts(), listed["files"].texts(), library});
    if (!std::ranges::all_of(backends.back().files, [](const std::string& name) {
          return is_plain_name(name.starts_with('*') ? "weights" + name.substr(1) : name);
        }))
      listed["files"].reject("names without folders");
  }
  return {backends, readers, manifest["if_missing"].empty() ? "" : manifest["if_missing"].text()};
}

}  // namespace editgauge
