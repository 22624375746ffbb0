#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace editgauge {

/// The images in a folder and below it, by their paths without suffixes. Hidden files and folders are left out.
class ImageFolder {
 public:
  /// Throws if the folder cannot be read.
  explicit ImageFolder(const std::filesystem::path& folder);

  /// For "a/dog", such as {"a/dog.png"}. More than one is ambiguous.
  [[nodiscard]] const std::map<std::string, std::vector<std::string>>& by_stem() const { return by_stem_; }

  /// The file of that stem, or nothing. Sets `fault` if there are several.
  [[nodiscard]] std::string find(const std::string& stem, std::string& fault) const;

 private:
  std::string name_;
  std::map<std::string, std::vector<std::string>> by_stem_;
};

}  // namespace editgauge
