#include "scaffold/scaffold.hpp"

#include <algorithm>
#include <cctype>
#include <editgauge/error.hpp>
#include <map>

#include "support/files.hpp"
#include "support/installation.hpp"

namespace editgauge {

namespace fs = std::filesystem;

std::string pipe_key_for(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  if (name.empty() || name.front() == '-' || !std::ranges::all_of(name, is_plain))
    throw Error("'{}' cannot name a pipe; use letters, digits, '-' and '_', such as colour-shift", name);
  return name.ends_with("-pipe") ? name : name + "-pipe";
}

void write_plugin_project(const std::string& key, const fs::path& folder) {
  constexpr std::string_view example_key = "example-pipe";
  std::map<fs::path, std::string> files;
  for (const fs::path& source : fs::directory_iterator(installation_folder() / "share/editgauge/example")) {
    const fs::path file = folder / source.filename();
    if (is_present(file)) throw Error("{}: it is there already; choose another folder", file.string());
    std::string& text = files[file] = read_file(source);
    for (std::size_t at = text.find(example_key); at != std::string::npos; at = text.find(example_key, at + key.size()))
      text.replace(at, example_key.size(), key);
  }
  for (const auto& [file, text] : files) write_file(file, text);
}

}  // namespace editgauge
