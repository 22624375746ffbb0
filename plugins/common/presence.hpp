#pragma once

#include <editgauge/geometry.hpp>
#include <editgauge/json.hpp>
#include <editgauge/mask.hpp>

namespace editgauge {

/// An image's features, on a grid that is stretched over all of it.
class FeatureMap {
 public:
  /// From [rows, columns, channels].
  explicit FeatureMap(const cv::Mat& features);

  [[nodiscard]] cv::Size grid() const { return grid_; }
  [[nodiscard]] const cv::Mat1f& mean() const { return mean_; }

  /// Interpolated. The first cell's centre is (0, 0), and past the edge the last cell goes on.
  void read(cv::Point2d place, cv::Mat1f& vector) const;

 private:
  cv::Size grid_;
  cv::Mat1f cells_;  ///< a row for each
  cv::Mat1f mean_;
};

/// What an object looks like to the model: its features at places spread evenly over its mask, which must not be
/// empty. It is small enough to keep from night to night, so that the reference need not be encoded again.
Json likeness_of(const Mask& mask, const FeatureMap& ref);

struct Presence {
  double value = 0;
  Mask still_there;  ///< the part of the object that looks as it did, where the edit has it
  Json facts;
};

/// The object has gone from one box to the other, which may be the same.
Presence find_likeness(const Json& likeness, const Mask& mask, const Box& from, const Box& to,
                       const FeatureMap& edited);

}  // namespace editgauge
