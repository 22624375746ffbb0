#pragma once

#include <vector>

namespace editgauge::grading {

/// Precision against recall. Each precision is raised to the best at any higher recall.
class PrecisionCurve {
 public:
  struct Step {
    double recall;
    double precision;
  };

  /// In order of recall.
  explicit PrecisionCurve(std::vector<Step> steps);

  [[nodiscard]] double area() const;

  /// COCO's stand-in for the area: the mean precision at recalls of 0, 0.01 and so on up to 1.
  [[nodiscard]] double at_101_points() const;

  /// The highest recall with at least this precision; 0 if there is none.
  [[nodiscard]] double recall_at(double precision) const;

 private:
  std::vector<Step> steps_;
};

}  // namespace editgauge::grading
