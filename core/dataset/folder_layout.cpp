#include "dataset/folder_layout.hpp"

#include <editgauge/error.hpp>
#include <set>

#include "dataset/image_folder.hpp"
#include "support/files.hpp"

namespace editgauge {

namespace fs = std::filesystem;

std::vector<Pair> pairs_in_folder(const fs::path& folder) {
  if (!is_present(folder / "ref")) {
    throw Error("{}: this folder has no ref/; a folder of pairs needs ref/, and edited/ or a subfolder for each editor",
                folder.string());
  }
  const ImageFolder references(folder / "ref");
  std::vector<Pair> pairs;
  for (const auto& [stem, files] : references.by_stem()) pairs.push_back({.line = pairs.size() + 1, .key = stem});

  for (const auto& [name, field] :
       {std::pair{"ref", &Pair::ref}, std::pair{"mask", &Pair::mask}, std::pair{"target", &Pair::target}}) {
    if (!is_present(folder / name)) continue;
    const ImageFolder images(folder / name);
    for (Pair& pair : pairs) {
      if (const std::string file = images.find(pair.key, pair.malformed); !file.empty())
        pair.*field = fs::path(name) / file;
    }
  }
  return pairs;
}

std::vector<Editor> editors_in_folder(const fs::path& folder) {
  if (is_present(folder / "edited")) return {{"", "edited", folder}};
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_ours = name == "ref" || name == "mask" || name == "target";
    // A run folder has no images, so --out may lie here too.
    if (entry.is_directory() && !is_ours && !name.starts_with('.') && !ImageFolder(entry.path()).by_stem().empty())
      names.insert(name);
  }
  if (names.empty())
    throw Error("{}: there are no edits beside ref/; add edited/ or a subfolder for each editor, or give --edited",
                folder.string());
  std::vector<Editor> editors;
  for (const std::string& name : names) editors.push_back({name, name, folder});
  return editors;
}

}  // namespace editgauge
