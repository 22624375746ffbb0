#include "scaffold/scaffold.hpp"

#include <boost/algorithm/string/replace.hpp>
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

std::string module_for(PluginKind kind, const std::string& name) {
  if (!is_plain_name(name) || name.find('.') != std::string::npos || std::isdigit(name.front()) != 0)
    throw Error("'{}' cannot name a module; start with a letter, and use letters, digits, '-' and '_'", name);
  std::string module = name;
  std::ranges::replace(module, '-', '_');
  const char* ending = kind == PluginKind::python_pipe ? "_pipe" : "_preparer";
  return module.ends_with(ending) ? module : module + ending;
}

void write_plugin_project(PluginKind kind, const std::string& key, const fs::path& folder) {
  using Example = std::pair<const char*, const char*>;
  constexpr std::array examples{Example{"example", "example-pipe"}, Example{"example_preparer", "example-preparer"},
                                Example{"grabcut", "grabcut"}, Example{"example_python", "example_pipe"},
                                Example{"example_python_preparer", "example_preparer"}};
  const Example example = examples.at(static_cast<std::size_t>(kind));
  const auto renamed = [&](const std::string& text) { return boost::replace_all_copy(text, example.second, key); };
  std::map<fs::path, std::string> files;
  for (const fs::path& source : fs::directory_iterator(installation_folder() / "share/editgauge" / example.first)) {
    if (fs::is_directory(source)) continue;
    const fs::path file =
        folder / (source.extension() == ".py" ? renamed(source.filename()) : source.filename().string());
    if (is_present(file)) throw Error("{}: it is there already; choose another folder", file.string());
    files[file] = renamed(read_file(source));
  }
  for (const auto& [file, text] : files) write_file(file, text);
}

}  // namespace editgauge
