#pragma once

#include <editgauge/reporter.hpp>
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

  /// Such as "a/dog" for a/dog.png, in order.
  [[nodiscard]] std::vector<std::string> stems() const;
  [[nodiscard]] bool has(const std::string& stem) const;

  /// The file of that stem, or nothing. Sets `fault` if there are several.
  std::string take(const std::string& stem, std::string& fault);

  /// Warns of the images that nobody took.
  void report_leftovers(Reporter& reporter) const;

 private:
  struct Files {
    std::vector<std::string> names;
    bool is_taken = false;
  };

  std::filesystem::path folder_;
  std::map<std::string, Files> by_stem_;
};

}  // namespace editgauge
