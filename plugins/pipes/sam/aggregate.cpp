#include "aggregate.hpp"

#include <algorithm>

namespace editgauge::sam {

Score aggregate(std::vector<BoxEvidence> boxes, std::string_view rule) {
  Score mean = Score::mean_of(std::move(boxes));
  if (!mean.value() || rule == "mean") return mean;

  std::vector<double> values;
  double weighted = 0;
  double area = 0;
  for (const BoxEvidence& box : mean.evidence.boxes) {
    if (!box.value) continue;
    values.push_back(*box.value);
    area += static_cast<double>(box.ref.value().mask.area);
    weighted += static_cast<double>(box.ref.value().mask.area) * *box.value;
  }
  const auto [least, most] = std::ranges::minmax(values);
  Score score = area > 0 ? weighted / area : *mean.value();
  if (rule != "area_weighted") score = rule == "min" ? least : most;
  score.evidence = std::move(mean.evidence);
  return score;
}

}  // namespace editgauge::sam
