#pragma once

#include <cstdint>
#include <editgauge/options.hpp>
#include <editgauge/segmenter.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace editgauge::objects {

/// An object under this share of a tile's side is easily missed.
constexpr int objects_across_a_tile = 6;

/// One look at the whole image, or at each of its tiles. Lengths are in pixels.
struct Pass {
  std::optional<int> tile;
  int overlap = 0;
  std::optional<int> grid;  ///< its spacing
  std::vector<std::string> prompts;
  std::string label;
};

struct Gates {
  [[nodiscard]] bool admit_area(std::int64_t area) const { return area >= min_area && area <= max_area; }

  std::int64_t min_area = 1;
  std::int64_t max_area = std::numeric_limits<std::int64_t>::max();
  double text_score = 0.2;
  double point_score = 0;
  double stability = 0.83;
};

struct Merging {
  double iou = 0.52;
  double containment = 0.87;
  double area_ratio = 2.2;
};

struct Refining {
  bool enabled = false;
  int crop = 120;
  double score = 0.7;
  double stability = 0.82;
  double iou = 0.5;
  double min_area_ratio = 0.5;
  double max_area_ratio = 1.65;
};

/// What one image costs, or may cost.
struct Cost {
  std::int64_t requests = 0;
  std::int64_t points = 0;
  std::int64_t candidates = 0;
  std::int64_t refinements = 0;
};

/// How to look for objects: the values of search_options().
struct Search {
  /// Those that its proposals can have, each once.
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] bool has_text() const;

  std::string label = "object";
  std::optional<double> object_size;
  std::vector<Pass> passes;  ///< none: the plan derives them
  std::vector<std::string> prompts;
  std::vector<std::string> parents;
  Gates gates;
  Merging merging;
  Refining refining;
  Cost budget{.requests = 256, .points = 25'000, .candidates = 100'000, .refinements = 1000};
};

/// Throws for options that are each valid but will not do together.
Search read_search(const Options& options);

/// The SDK's search_options().
std::vector<Option> declared_options();

/// Throws unless a loaded model takes the search's prompts.
void require_abilities(const Search& search, const SegmenterAbilities& able);

}  // namespace editgauge::objects
