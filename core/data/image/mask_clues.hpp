#pragma once

#include <editgauge/image.hpp>

// The measurements that tell the kinds of mask image apart.
namespace editgauge {

/// Each pixel's largest colour channel, in the image's own units.
struct Levels {
  Levels() = default;
  explicit Levels(const cv::Mat& pixels);

  [[nodiscard]] bool has_only_two() const;
  [[nodiscard]] cv::Mat bright_half() const;

  cv::Mat1f values;
  double lowest = 0;
  double highest = 0;
};

/// How much of the image's outermost pixels they hold, from 0 to 1.
double share_of_border(const cv::Mat& pixels);

/// Whether the levels above zero are flat areas with sharp edges, each a class or an object.
bool is_label_map(const Levels& levels);

/// Whether some labels are so faint, and the others so bright, that the faint ones may be meant as black.
bool has_label_near_black(const Levels& levels);

/// Whether it is dark and bright areas, with edges that may be feathered or have a JPEG's ripples.
bool is_two_toned(const Levels& levels);

/// A mask image that may be a copy of the reference.
class PhotoCopy {
 public:
  struct BlackedOut {
    cv::Mat region;
    int doubtful = 0;  ///< pixels on the region's edge that are black in the reference too
  };

  PhotoCopy(Image copy, const Image& ref);

  [[nodiscard]] bool resembles_reference(const cv::Mat& where) const;

  /// What is black in the copy and not in the reference. What is black in both goes with the nearer side.
  [[nodiscard]] BlackedOut blacked_out() const;

  const Image image;

 private:
  cv::Mat1f copy_;
  cv::Mat1f ref_;  ///< at the copy's size
};

}  // namespace editgauge
