#include <algorithm>
#include <editgauge/patch.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

double share_of(std::int64_t part, std::int64_t whole) {
  return part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

Patch::Patch(const Mask& mask, cv::Point origin) {
  const cv::Rect bounds = cv::boundingRect(mask.pixels());
  if (bounds.empty()) return;
  bounds_ = bounds + origin;
  pixels_ = mask.pixels()(bounds).clone();
  area_ = cv::countNonZero(pixels_);
}

bool Patch::contains(cv::Point pixel) const { return bounds_.contains(pixel) && pixels_(pixel - bounds_.tl()) != 0; }

Mask Patch::within(const cv::Rect& region) const {
  const cv::Mat1b all(region.size(), 0);
  if (const cv::Rect common = bounds_ & region; !common.empty())
    pixels_(common - bounds_.tl()).copyTo(all(common - region.tl()));
  return Mask(all);
}

std::int64_t shared_area(const Patch& first, const Patch& second) {
  const cv::Rect common = first.bounds() & second.bounds();
  const auto row_of = [&](const Patch& patch, int y) {
    return &patch.pixels()(y - patch.bounds().y, common.x - patch.bounds().x);
  };
  std::int64_t both = 0;
  for (int y = common.y; y < common.br().y; ++y) {
    const uchar* one = row_of(first, y);
    const uchar* other = row_of(second, y);
    for (int x = 0; x < common.width; ++x) both += one[x] & other[x] & 1;
  }
  return both;
}

double overlap(const Patch& first, const Patch& second) {
  const std::int64_t both = shared_area(first, second);
  return share_of(both, first.area() + second.area() - both);
}

double share_within(const Patch& part, const Patch& other) { return share_of(shared_area(part, other), part.area()); }

DeepestPixel deepest_pixel(const Patch& mask) {
  if (mask.area() == 0) return {};
  cv::Mat1b framed;
  cv::copyMakeBorder(mask.pixels(), framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat1f depths;
  cv::distanceTransform(framed, depths, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  const auto deepest = std::max_element(depths.begin(), depths.end());
  return {mask.bounds().tl() + deepest.pos() - cv::Point(1, 1), *deepest};
}

}  // namespace editgauge
