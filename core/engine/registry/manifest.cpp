#include "registry/manifest.hpp"

#include "config/setting.hpp"
#include "config/yaml.hpp"

namespace editgauge {

std::filesystem::path manifest_of(const std::filesystem::path& library) {
  return std::filesystem::path(library).replace_extension(".backends.yaml");
}

std::vector<RegisteredBackend> read_manifest(const std::filesystem::path& library) {
  using Keys = std::vector<std::string>;
  const Setting manifest(read_yaml(manifest_of(library)));
  if (const Setting version = manifest["format_version"]; version.text("1") != "1")
    version.reject("1 for this editgauge");
  manifest.allow_only(Keys{"format_version", "backends"});

  std::vector<RegisteredBackend> backends;
  for (const Setting& listed : manifest["backends"].items()) {
    listed.allow_only(Keys{"interface", "key", "known_tensors"});
    RegisteredBackend backend{.interface = listed["interface"].text(), .key = listed["key"].text(), .library = library};
    if (const Setting tensors = listed["known_tensors"]; !tensors.empty()) {
      for (const Setting& tensor : tensors.items()) backend.known_tensors.push_back(tensor.text());
    }
    backends.push_back(std::move(backend));
  }
  return backends;
}

}  // namespace editgauge
