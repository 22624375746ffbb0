#include "dataset/folder_layout.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <set>

#include "dataset/image_folder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

struct Subfolder {
  std::string_view name;
  std::string Pair::* field;
};

constexpr auto subfolders = std::to_array<Subfolder>({{"ref", &Pair::ref},
                                                      {"mask", &Pair::mask},
                                                      {"masks", &Pair::mask},
                                                      {"target", &Pair::target},
                                                      {"targets", &Pair::target}});

void take_files(const fs::path& folder, const Subfolder& subfolder, PairList& pairs, Reporter& reporter) {
  const fs::path path = folder / subfolder.name;
  ImageFolder images(path);
  PairList lacking;
  for (const PairList earlier = std::exchange(pairs, {}); Pair pair : earlier) {
    const std::string file = images.take(pair.key, pair.malformed);
    if (file.empty()) {
      lacking.push_back(pair);
    } else if (std::string& field = pair.*subfolder.field; field.empty()) {
      field = fs::path(subfolder.name) / file;
    } else {
      throw Error("{}: {} is there too; keep one of the two folders", (path / file).string(), field);
    }
    pairs.push_back(pair);
  }
  if (!lacking.empty()) {
    reporter.warn(fmt::format("{}: it has no image for {}, such as {}", path.string(),
                              counted(lacking.size(), "reference"), lacking[0].key));
  }
  images.report_leftovers(reporter);
}

/// A run folder is not among them, so --out may lie here too.
std::set<std::string> other_subfolders(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_ours = name == "edited" || std::ranges::count(subfolders, name, &Subfolder::name) > 0;
    if (entry.is_directory() && !is_ours && !name.starts_with('.') && !is_present(entry.path() / "summary.json"))
      names.insert(name);
  }
  return names;
}

}  // namespace

PairList pairs_in_folder(const fs::path& folder, Reporter& reporter) {
  if (!is_present(folder / "ref")) {
    throw Error("{}: this folder has no ref/; a folder of pairs needs ref/, and edited/ or a subfolder for each editor",
                folder.string());
  }
  PairList pairs;
  for (const std::string& stem : ImageFolder(folder / "ref").stems())
    pairs.push_back({.line = pairs.size() + 1, .key = stem});
  for (const Subfolder& subfolder : subfolders) {
    if (is_present(folder / subfolder.name)) take_files(folder, subfolder, pairs, reporter);
  }
  return pairs;
}

std::vector<Editor> editors_in_folder(const fs::path& folder, Reporter& reporter) {
  const bool has_edited = is_present(folder / "edited");
  std::vector<Editor> editors;
  if (has_edited) editors.push_back({"", "edited", folder});
  for (const std::string& name : other_subfolders(folder)) {
    const std::string path = folder / name;
    const bool has_images = !ImageFolder(path).stems().empty();
    if (has_images && has_edited) {
      reporter.warn(fmt::format("{}: it is left out, as there is an edited/; --edited can name both", path));
    } else if (has_images) {
      editors.push_back({name, name, folder});
    } else if (!has_edited) {
      reporter.warn(fmt::format("{}: it holds no image, so it is not taken for an editor", path));
    }
  }
  if (editors.empty())
    throw Error("{}: there are no edits beside ref/; add edited/ or a subfolder for each editor, or give --edited",
                folder.string());
  return editors;
}

}  // namespace editgauge
