#include "zoom.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace editgauge::sam {
namespace {

constexpr double crop_to_object = 6;

/// Objects share a crop if the largest is at most this many times the smallest, and all lie in the crop's middle.
constexpr double widest_spread = 2;
constexpr double middle = 0.8;

/// The pixels that a box touches, inside the image.
cv::Rect touched_by(const Box& box, cv::Size image) {
  return Box{box.x1, box.y1, std::ceil(box.x2), std::ceil(box.y2)}.pixels(image);
}

int longer_side(const cv::Rect& rectangle) { return std::max(rectangle.width, rectangle.height); }

struct Group {
  Group(const Object& object, std::size_t index, cv::Size image) : members{index} {
    const cv::Rect before = touched_by(object.ref, image);
    const cv::Rect after = touched_by(object.edited, image);
    bounds = before | after;
    smallest = largest = std::max(longer_side(before), longer_side(after));
  }

  /// Takes a group of objects that are no smaller than its own, if they fit.
  bool absorb(const Group& other) {
    const bool fits =
        other.largest <= widest_spread * smallest &&
        longer_side(bounds | other.bounds) <= middle * crop_to_object * std::sqrt(smallest * other.largest);
    if (!fits) return false;
    bounds |= other.bounds;
    largest = other.largest;
    members.insert(members.end(), other.members.begin(), other.members.end());
    return true;
  }

  /// A square about the objects, moved or cut so as to lie in the image. An object that has moved far makes it larger.
  [[nodiscard]] cv::Rect region(cv::Size image) const {
    const int side = cvCeil(std::max(crop_to_object * std::sqrt(smallest * largest), longer_side(bounds) / middle));
    const cv::Size size(std::min(side, image.width), std::min(side, image.height));
    return {cv::Point(std::clamp(bounds.x + (bounds.width - size.width) / 2, 0, image.width - size.width),
                      std::clamp(bounds.y + (bounds.height - size.height) / 2, 0, image.height - size.height)),
            size};
  }

  std::vector<std::size_t> members;
  cv::Rect bounds;
  double smallest;
  double largest;
};

}  // namespace

Image Crop::of(const Image& whole) const { return is_whole() ? whole : Image::from_rgb(whole.rgb()(region)); }

Box Crop::of(const Box& box) const {
  return {box.x1 - region.x, box.y1 - region.y, box.x2 - region.x, box.y2 - region.y};
}

BoxEvidence Crop::restored(BoxEvidence found) const {
  if (is_whole()) return found;
  const cv::Rect2d exact = region;
  found.crop = Box{exact.x, exact.y, exact.br().x, exact.br().y};
  if (found.ref) found.ref = restored(*found.ref);
  if (found.edited) found.edited = restored(*found.edited);
  return found;
}

MaskEvidence Crop::restored(MaskEvidence found) const {
  if (is_whole()) return found;
  const cv::Mat1b pixels(image, 0);
  decode(found.mask).pixels().copyTo(pixels(region));
  found.mask = encode(Mask(pixels));
  return found;
}

std::vector<Crop> plan_crops(std::span<const Object> objects, cv::Size image, bool zoom) {
  std::vector<Crop> crops{{.image = image, .region = {{}, image}}};
  std::vector<Group> small;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    Group alone(objects[i], i, image);
    const bool is_sound = !objects[i].ref.defect(image) && !objects[i].edited.defect(image);
    if (zoom && is_sound && crop_to_object * alone.largest < image.width) {
      small.push_back(std::move(alone));
    } else {
      crops.front().members.push_back(i);
    }
  }
  std::ranges::sort(small, {}, [](const Group& group) {
    return std::tuple(group.largest, group.bounds.x, group.bounds.y, group.bounds.width, group.bounds.height);
  });

  std::vector<Group> groups;
  for (const Group& next : small) {
    if (std::ranges::none_of(groups, [&](Group& group) { return group.absorb(next); })) groups.push_back(next);
  }
  for (const Group& group : groups) {
    auto crop = std::ranges::find(crops, group.region(image), &Crop::region);
    if (crop == crops.end()) crop = crops.insert(crop, {.image = image, .region = group.region(image)});
    crop->members.insert(crop->members.end(), group.members.begin(), group.members.end());
    std::ranges::sort(crop->members);
  }
  std::erase_if(crops, [](const Crop& crop) { return crop.members.empty(); });
  return crops;
}

}  // namespace editgauge::sam
