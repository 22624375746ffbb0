#include "sample/flags.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>
#include <opencv2/core.hpp>

#include "image/change.hpp"
#include "image/unchanged.hpp"

namespace editgauge {

void note_flags(const Sample& sample, PairFacts& facts) {
  const Stage stage("flags");
  const cv::Size size = sample.ref.size();
  const bool resized = facts.edited_size != size;
  const bool identical = !resized && cv::norm(sample.ref.rgb(), sample.edited.rgb(), cv::NORM_INF) == 0;
  const bool unchanged = identical || is_unchanged(sample.ref, sample.edited, facts.edited_size);
  const auto is_outside = [&](const Box& box) { return reaches_outside(box, size); };
  if (!identical) facts.shift = find_shift(sample.ref, sample.edited);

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

void note_flags(const DecodedImage& image, PairFacts& facts) {
  for (const auto& [name, applies] : {std::pair("exif_rotated", image.exif_rotated),
                                      {"transparent", image.transparent},
                                      {"colour_converted", image.colour_converted}}) {
    if (applies && std::ranges::count(facts.flags, name) == 0) facts.flags.emplace_back(name);
  }
}

}  // namespace editgauge
