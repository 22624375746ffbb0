#include "results/file_set.hpp"

#include "helpers.hpp"

namespace editgauge::test {
namespace {

std::vector<std::string> names() { return {"a", "b", "c"}; }

/// The files' contents in a row, with '-' for one that is missing.
std::string state_of(const fs::path& folder) {
  std::string state;
  for (const std::string& name : names()) state += fs::exists(folder / name) ? read_file(folder / name) : "-";
  return state;
}

TEST_CASE("at every step of publishing the files are all old or all new and the next run tidies up") {
  for (const std::string old : {"---", "ooo", "oo-"}) {
    const Folder folder;
    folder.write("notes.txt", "the user's own");
    for (std::size_t i = 0; i < 3; ++i) {
      if (old[i] != '-') folder.write(names()[i], "o");
    }
    const FileSet files(folder.path(), names());
    for (const std::string& name : names()) folder.write(files.draft(name), "n");

    std::vector<std::string> states;
    files.publish([&] {
      states.push_back(state_of(folder.path()));
      const Folder after_death;
      fs::copy(folder.path(), after_death.path(), fs::copy_options::recursive | fs::copy_options::copy_symlinks);
      const FileSet next(after_death.path(), names());
      CHECK(state_of(after_death.path()) == states.back());
      for (const auto& entry : fs::directory_iterator(after_death.path()))
        CHECK(fs::is_regular_file(entry.symlink_status()));
    });
    CHECK(states == std::vector<std::string>{old, old, old, old, "nnn", "nnn", "nnn"});
    CHECK(state_of(folder.path()) == "nnn");
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 4);
  }
}

}  // namespace
}  // namespace editgauge::test
