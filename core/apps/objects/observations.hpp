#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "search/query.hpp"
#include "search/search.hpp"

namespace editgauge::objects {

// Of a crop's side.
constexpr int least_crop = 32;
constexpr int greatest_crop = 4096;

/// One picture for a reviewer.
struct Sheet {
  std::string name;
  cv::Rect region;
};

/// The inventory, which is the whole image, and then overlapping crops of this side.
std::vector<Sheet> sheets_of(cv::Size image, int crop);

/// Something that a reviewer found wrong, and where.
struct Observation {
  std::string sheet;
  std::string kind;
  double x = 0;  ///< in the image's pixels
  double y = 0;
  std::string note;
  std::string label;  ///< empty if the search has only one

  friend bool operator==(const Observation&, const Observation&) = default;
};

/// A reviewer's file with no observation in it yet.
std::string blank_form(const std::string& image_sha256, std::span<const Sheet> sheets);

/// Whether the file is there, and is anything but a blank form.
bool is_written_in(const std::filesystem::path& file);

/// Takes all of a reviewer's file or none of it: what it throws lists every fault.
std::vector<Observation> read_observations(const std::filesystem::path& file, const std::string& image_sha256,
                                           std::span<const Sheet> sheets, std::span<const std::string> labels);

/// Each point is asked about close up, and in the whole image in case its object is larger than that. The nearest other
/// `merged` points of its sheet are negative for one of that kind. One without a label of the search takes its first.
std::vector<Query> queries_for(std::span<const Observation> observations, const Search& search, cv::Size image);

}  // namespace editgauge::objects
