#pragma once

#include <editgauge/image.hpp>
#include <editgauge/score.hpp>
#include <span>
#include <vector>

namespace editgauge::sam {

/// Where one object is in each image.
struct Object {
  Box ref;
  Box edited;
};

/// A part of the images that the model sees by itself, and the objects that are segmented in it.
struct Crop {
  cv::Size image;
  cv::Rect region;
  std::vector<std::size_t> members;  ///< places among the objects, ascending

  [[nodiscard]] bool is_whole() const { return region.size() == image; }

  [[nodiscard]] Image of(const Image& whole) const;
  [[nodiscard]] Box of(const Box& box) const;

  /// From the crop's frame to the image's.
  [[nodiscard]] MaskEvidence restored(MaskEvidence found) const;
  [[nodiscard]] BoxEvidence restored(BoxEvidence found) const;
};

/// Every object is in one crop. Without `zoom` that is the whole image. With it, an object whose longer side is under
/// a sixth of the image's width gets a crop about six times that side, which objects of like size nearby share.
/// The crops do not depend on the objects' order.
std::vector<Crop> plan_crops(std::span<const Object> objects, cv::Size image, bool zoom);

}  // namespace editgauge::sam
