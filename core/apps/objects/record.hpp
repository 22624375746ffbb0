#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "objects/decisions.hpp"
#include "objects/observations.hpp"

namespace editgauge::objects {

/// All that a folder's results follow from, beside the image and the raw answers.
struct Record {
  static constexpr const char* search_name = "search.json";
  static constexpr const char* review_name = "review.json";

  /// Nothing if the folder has none. Throws if it is damaged, or of a later format.
  static std::optional<Record> read(const std::filesystem::path& folder);

  [[nodiscard]] Json search_json() const;
  [[nodiscard]] Json review_json() const;

  [[nodiscard]] bool is_under_review() const { return sheet_crop || !observations.empty() || !decisions.empty(); }

  std::string image_file;
  std::string image_sha256;   ///< of that file, or of the one that the review began with
  std::string pixels_sha256;  ///< whichever file they came from
  Json model;                 ///< what its answers depend on
  Json options;               ///< of search_options()

  /// By raw candidate. None is given twice, so a number that a reviewer has read never comes to mean another object.
  std::map<std::string, std::size_t> ids;
  std::optional<int> sheet_crop;
  std::vector<Observation> observations;
  std::vector<Decision> decisions;
};

}  // namespace editgauge::objects
