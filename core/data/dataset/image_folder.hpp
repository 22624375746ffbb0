#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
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
  /// Small, since there may be millions.
  struct Listed {
    std::size_t stem_hash;
    std::size_t name;  ///< where it starts in `names_`
  };

  [[nodiscard]] std::string name_of(const Listed& file) const { return &names_[file.name]; }
  /// The places of the files of that stem.
  [[nodiscard]] std::vector<std::size_t> places_of(const std::string& stem) const;

  std::filesystem::path folder_;
  std::string names_;          ///< each with a NUL after it
  std::vector<Listed> files_;  ///< by hash, and then by name
  std::vector<bool> is_taken_;
};

}  // namespace editgauge
