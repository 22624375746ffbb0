#include "runner/flags.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>
#include <opencv2/core.hpp>

#include "image/change.hpp"

namespace editgauge {

void note_flags(const Sample& sample, PairFacts& facts) {
  const Stage stage("flags");
  const cv::Size size = sample.ref.size();
  const bool resized = facts.edited_size != size;
  const bool identical = !resized && cv::norm(sample.ref.rgb(), sample.edited.rgb(), cv::NORM_INF) == 0;
  const bool unchanged = identical || is_unchanged(sample.ref, sample.edited);
  const auto is_outside = [&](const Box& box) { return reaches_outside(box, size); };
  if (!unchanged) facts.shift = find_shift(sample.ref, sample.edited);

  const std::initializer_list<std::pair<const char*, bool>> flags{
      {"resized", resized},
      {"aspect_changed", aspect_differs(size, facts.edited_size)},
      {"identical", identical},
      {"unchanged", unchanged},
      {"blank", is_blank(sample.edited)},
      {"shifted", facts.shift.has_value()},
      {"box_outside",
       std::ranges::any_of(sample.boxes, is_outside) || std::ranges::any_of(sample.edited_boxes, is_outside)}};
  for (const auto& [name, applies] : flags) {
    if (applies) facts.flags.emplace_back(name);
  }
}

void note_flags(const DecodedImage& ref, const DecodedImage& edited, PairFacts& facts) {
  if (ref.exif_rotated || edited.exif_rotated) facts.flags.emplace_back("exif_rotated");
  if (ref.transparent || edited.transparent) facts.flags.emplace_back("transparent");
}

}  // namespace editgauge
