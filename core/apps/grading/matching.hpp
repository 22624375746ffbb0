#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace editgauge::grading {

// COCO's evaluation of masks, with the results of pycocotools.

constexpr std::size_t threshold_count = 10;
using ByThreshold = std::array<double, threshold_count>;

/// The IoUs that count as a hit: 0.5, 0.55 and so on up to 0.95.
ByThreshold iou_thresholds();

/// Small is up to 32x32 pixels, and large from 96x96.
enum class Size : std::uint8_t { all, small, medium, large };

struct Target {
  std::int64_t category = 0;
  double area = 0;
  bool is_crowd = false;
};

struct Guess {
  std::int64_t category = 0;
  double area = 0;
  double score = 0;
  std::vector<double> overlaps;  ///< with each target
};

/// One image's guesses of one category, judged against its targets of one size.
struct Judged {
  struct Outcome {
    double score;
    std::uint16_t hit;      ///< a bit for each threshold
    std::uint16_t ignored;  ///< neither a hit nor a miss: on a crowd or a target of another size, or itself of another
  };

  std::size_t targets = 0;
  std::vector<Outcome> outcomes;  ///< best score first
};

/// By category, and then by size.
using Matches = std::map<std::int64_t, std::array<Judged, 4>>;

/// Each guess in turn takes the best target that is left. Only the `most` best guesses of a category count.
Matches match(std::span<const Target> targets, std::vector<Guess> guesses, std::size_t most);

// These are means over the categories that have a target of that size, and NaN if none has.
ByThreshold average_precision(std::span<const Matches* const> images, Size size);
ByThreshold recall(std::span<const Matches* const> images, Size size, std::size_t most);

double mean(const ByThreshold& values);

}  // namespace editgauge::grading
