#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <editgauge/score.hpp>

namespace editgauge {
namespace {

Score mean_or_failure(const std::vector<BoxEvidence>& boxes) {
  double sum = 0;
  int count = 0;
  std::vector<std::string_view> reasons;
  for (const BoxEvidence& box : boxes) {
    if (box.value) {
      sum += *box.value;
      ++count;
    } else if (std::ranges::find(reasons, box.skipped) == reasons.end()) {
      reasons.push_back(box.skipped);
    }
  }
  if (count > 0) return sum / count;
  if (boxes.empty()) return Score::not_applicable("the pair has no boxes");
  return Score::failed(fmt::format("every box was skipped: {}", fmt::join(reasons, "; ")));
}

}  // namespace

Score Score::mean_of(std::vector<BoxEvidence> boxes) {
  for (BoxEvidence& box : boxes) {
    if (!box.value || std::isfinite(*box.value)) continue;
    box.value.reset();
    box.skipped = "its value is not finite";
  }
  Score score = mean_or_failure(boxes);
  score.evidence.boxes = std::move(boxes);
  return score;
}

}  // namespace editgauge
