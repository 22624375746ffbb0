#include "dataset/table_files.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <regex>
#include <set>

#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

/// By the file's name, as in dev-00000-of-00004.parquet, or else by its folder's. Empty if neither tells.
std::string split_of(const fs::path& file) {
  static const std::regex shard(R"(([\w.]{1,100})-\d{5}-of-\d{5}.*)");
  static const std::regex usual(R"((train|training|validation|valid|val|dev|test|testing|eval)([-_. 0-9].*)?)");
  const std::string name = file.filename();
  const std::string folder = file.parent_path().filename();
  std::smatch found;
  if (std::regex_match(name, found, shard)) return found[1] == "data" ? folder : found.str(1);
  return std::regex_match(name, found, usual) || std::regex_match(folder, found, usual) ? found.str(1) : "";
}

/// Beside its data, `datasets` keeps what it has computed from that, in files of the same kind.
bool is_saved(const fs::path& file) {
  const fs::path state = file.parent_path() / "state.json";
  return !is_present(state) || read_file(state).find(to_text(file.filename().string())) != std::string::npos;
}

}  // namespace

std::vector<std::string> of_split(std::vector<std::string> files, const std::string& split, const std::string& called) {
  std::set<std::string> names;
  for (const std::string& file : files) names.insert(split_of(file));
  if (split.empty() && names.size() < 2) return files;
  names.erase("");
  const std::vector choices(names.begin(), names.end());
  if (split.empty()) {
    throw Error("{}: it has several splits; choose one, as with --set dataset.split={}. {}", called, choices.front(),
                suggest("", choices));
  }
  if (!names.contains(split))
    throw Error("{}: it has no split '{}'. {}", called, split,
                choices.empty() ? "Remove dataset.split." : suggest(split, choices));
  std::erase_if(files, [&](const std::string& file) { return split_of(file) != split; });
  return files;
}

std::vector<std::string> files_ending_in(const fs::path& folder, std::span<const std::string> suffixes) {
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = lower_case(entry->path().filename().string());
    const auto ends_name = [&](const std::string& suffix) { return name.ends_with(suffix); };
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::any_of(suffixes, ends_name) && !entry->is_directory() && is_saved(entry->path())) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace editgauge
