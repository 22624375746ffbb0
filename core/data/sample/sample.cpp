#include "sample/sample.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "support/limits.hpp"

namespace editgauge {
namespace {

constexpr double speck_share = 0.01;  // Of the largest part's area.

std::vector<Box> boxes_of_parts(const Mask& mask) {
  cv::Mat labels;
  cv::Mat1i parts;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(mask.pixels(), labels, parts, centres);
  int largest = 0;
  for (int part = 1; part < count; ++part) largest = std::max(largest, parts(part, cv::CC_STAT_AREA));

  std::vector<Box> boxes;
  for (int part = 1; part < count; ++part) {
    if (parts(part, cv::CC_STAT_AREA) < speck_share * largest) continue;
    const double x = parts(part, cv::CC_STAT_LEFT);
    const double y = parts(part, cv::CC_STAT_TOP);
    boxes.push_back({x, y, x + parts(part, cv::CC_STAT_WIDTH), y + parts(part, cv::CC_STAT_HEIGHT)});
  }
  limits::boxes.enforce(boxes.size(), "the mask");
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::tuple(box.y1, box.x1, box.y2, box.x2); });
  return boxes;
}

}  // namespace

cv::Rect result_in(cv::Size file, Framing framing, cv::Size size) {
  const bool is_a_sheet = framing == Framing::last_panel && file.width != file.height && file.width >= size.width &&
                          file.height >= size.height;
  return is_a_sheet ? cv::Rect(file - size, size) : cv::Rect({}, file);
}

Image framed_edit(const Image& edit, Framing framing, cv::Size size) {
  const cv::Rect result = result_in(edit.size(), framing, size);
  return result.size() == edit.size() ? edit : Image::from_rgb(edit.rgb()(result));
}

Sample::Sample(Image reference, const Image& edit)
    : ref(std::move(reference)), edited(edit.resized(ref.size())), own_edit(edit) {}

void Sample::set_mask(const Mask& region) {
  if (boxes.empty()) {
    boxes = boxes_of_parts(region);
    roles.assign(boxes.size(), Role::edit);
  }
  mask.content = region;
}

}  // namespace editgauge
