#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace editgauge {

/// Some files of a folder that are replaced together: whenever the process dies, they are all old or all new.
///
/// Renaming them one by one would leave a mixture, and the folder may hold other files, so it cannot be swapped. For
/// the moment of the change, each name is a symbolic link through one more link, and it is that one that is renamed.
class FileSet {
 public:
  /// Clears away what a process that died has left. The last of `names` is the one that marks the set as whole.
  FileSet(std::filesystem::path folder, std::vector<std::string> names);

  /// Where to write a new file. It has no effect until publish().
  [[nodiscard]] std::filesystem::path draft(const std::string& name) const;

  /// `between_steps` lets a test look at each state that a death could leave.
  void publish(const std::function<void()>& between_steps = [] {}) const;

  /// Makes plain files of any links, and removes the drafts.
  void settle(const std::function<void()>& between_steps = [] {}) const;

 private:
  [[nodiscard]] bool link_old_files() const;
  void replace_by_link(const std::filesystem::path& name, const std::filesystem::path& target) const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::string> names_;
};

}  // namespace editgauge
