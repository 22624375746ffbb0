#include "scaffold/scaffold.hpp"

#include <editgauge/error.hpp>
#include <map>

#include "process/installation.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {

namespace fs = std::filesystem;

std::string key_for(PluginKind kind, const std::string& name, const Registry& registry) {
  if (!is_plain_name(name))
    throw Error("'{}' cannot name a plugin; use letters, digits, '-' and '_', such as colour-shift", name);
  std::string key = kind != PluginKind::pipe || name.ends_with("-pipe") ? name : name + "-pipe";
  std::map<std::string, fs::path> libraries;
  for (const RegisteredPipe& pipe : registry.pipes()) libraries[pipe.declaration.key] = pipe.library;
  for (const RegisteredPreparer& one : registry.preparers()) libraries[one.declaration.key] = one.library;
  for (const RegisteredBackend& backend : registry.backends()) libraries[backend.key] = backend.library;
  if (libraries.contains(key)) throw Error("{} already offers {}; choose another name", libraries[key].string(), key);
  return key;
}

void write_plugin_project(PluginKind kind, const std::string& key, const fs::path& folder) {
  using Example = std::pair<const char*, std::string_view>;
  constexpr std::array examples{Example{"example", "example-pipe"}, Example{"example_preparer", "example-preparer"},
                                Example{"grabcut", "grabcut"}};
  const auto [example, example_key] = examples.at(static_cast<std::size_t>(kind));
  std::map<fs::path, std::string> files;
  for (const fs::path& source : fs::directory_iterator(installation_folder() / "share/editgauge" / example)) {
    const fs::path file = folder / source.filename();
    if (is_present(file)) throw Error("{}: it is there already; choose another folder", file.string());
    std::string& text = files[file] = read_file(source);
    for (std::size_t at = text.find(example_key); at != std::string::npos; at = text.find(example_key, at + key.size()))
      text.replace(at, example_key.size(), key);
  }
  for (const auto& [file, text] : files) write_file(file, text);
}

}  // namespace editgauge
