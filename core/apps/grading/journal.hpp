#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cache/cache.hpp"
#include "grading/grades.hpp"

namespace editgauge::grading {

struct GradedImage {
  ImageGrades grades;
  Json saved_masks = Json::array();
};

/// Keeps each image's grades until the whole result is written, so that a run that is killed can resume.
class Journal {
 public:
  Journal(const std::filesystem::path& out, Reporter& reporter);

  static bool is_in(const std::filesystem::path& out);

  /// `key` spells out all that decides the grades.
  std::optional<GradedImage> find(const std::string& key, const TruthImage& truth);
  void add(const std::string& key, const GradedImage& graded);
  void remove();

 private:
  std::filesystem::path folder_;
  std::optional<Cache> cache_;
};

}  // namespace editgauge::grading
