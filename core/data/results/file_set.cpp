#include "results/file_set.hpp"

#include "support/files.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* staging_name = ".editgauge-staging";

fs::path through_current(const std::string& name) { return fs::path(staging_name) / "current" / name; }

}  // namespace

FileSet::FileSet(fs::path folder, std::vector<std::string> names)
    : folder_(std::move(folder)), staging_(folder_ / staging_name), names_(std::move(names)) {
  settle();
}

fs::path FileSet::draft(const std::string& name) const {
  create_folder(staging_ / "new");
  return staging_ / "new" / name;
}

bool FileSet::link_old_files() const {
  create_folder(staging_ / "old");
  std::error_code unsupported;
  fs::create_directory_symlink("old", staging_ / "current", unsupported);
  for (const std::string& name : names_) {
    if (!unsupported && is_present(folder_ / name))
      fs::create_hard_link(fs::canonical(folder_ / name), staging_ / "old" / name, unsupported);
  }
  return !unsupported;
}

void FileSet::replace_by_link(const fs::path& name, const fs::path& target) const {
  fs::create_symlink(target, staging_ / "link");
  fs::rename(staging_ / "link", name);
}

void FileSet::publish(const std::function<void()>& between_steps) const {
  if (link_old_files()) {
    for (const std::string& name : names_) {
      between_steps();
      replace_by_link(folder_ / name, through_current(name));
    }
    between_steps();
    replace_by_link(staging_ / "current", "new");
  } else {
    // Without links, the best that can be done is that a mixture does not look whole.
    fs::remove(folder_ / names_.back());
    for (const std::string& name : names_) fs::rename(staging_ / "new" / name, folder_ / name);
  }
  settle(between_steps);
}

void FileSet::settle(const std::function<void()>& between_steps) const {
  for (const std::string& name : names_) {
    between_steps();
    std::error_code no_link;
    if (fs::read_symlink(folder_ / name, no_link) != through_current(name)) continue;
    if (is_present(folder_ / name)) {
      fs::rename(folder_ / through_current(name), folder_ / name);
    } else {
      fs::remove(folder_ / name);
    }
  }
  std::error_code still_open_on_nfs;
  fs::remove_all(staging_, still_open_on_nfs);
}

}  // namespace editgauge
