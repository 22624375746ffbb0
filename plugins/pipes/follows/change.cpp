#include "change.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "common/edit_view.hpp"

namespace editgauge::follows {
namespace {

/// Of the distances in CIELAB that make no change, and a clear one.
constexpr Range at_the_peak{4, 8};
constexpr Range on_average{1.5, 4};

constexpr double weight_outside_region = 0.3;

/// The value that this many pixels exceed.
double value_below(const cv::Mat1f& map, std::size_t count) {
  std::vector<float> values(map.begin(), map.end());
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(count), std::greater());
  return values[count];
}

double peak_of(const cv::Mat1f& map) { return value_below(map, 20); }

/// Against the source at whichever sharpness fits best, so that a blur is no change. Nor is a cast over all of it.
cv::Mat1f local_change(const EditView& view) {
  const cv::Mat3f edited = blurred(view.edited, 2);
  cv::Mat map = colour_distance(blurred(view.ref, 2), edited);
  for (const double sigma : {2.3, 2.8}) map = cv::min(map, cv::Mat(colour_distance(blurred(view.ref, sigma), edited)));
  return without_rim(cv::Mat(cv::max(map - value_below(map, map.total() / 2), 0)));
}

/// The bounds of the patch with the most change, and of any with half as much.
cv::Rect main_part(const cv::Mat1f& map) {
  const double least = peak_of(map) / 5;
  cv::Mat changed = map > least;
  cv::dilate(changed, changed, cv::getStructuringElement(cv::MORPH_ELLIPSE, {9, 9}));
  cv::Mat1i labels;
  cv::Mat1i bounds;
  cv::Mat centres;
  std::vector<double> sums(
      static_cast<std::size_t>(cv::connectedComponentsWithStats(changed, labels, bounds, centres)));
  for (auto value = map.begin(); const int label : labels)
    sums[static_cast<std::size_t>(label)] += std::max(*value++ - least, 0.0);
  const double most = std::ranges::max(sums);
  cv::Rect all;
  for (int label = 1; label < bounds.rows; ++label) {
    if (2 * sums[static_cast<std::size_t>(label)] >= most)
      all |= cv::Rect(bounds(label, 0), bounds(label, 1), bounds(label, 2), bounds(label, 3));
  }
  return all.empty() ? cv::Rect({}, map.size()) : all;
}

cv::Rect2d crop_about(const cv::Rect2d& part, cv::Size2d whole) {
  constexpr double margin = 1.1;
  const double shortest = 0.75 * std::max({margin * part.width, margin * part.height, 0.2 * std::sqrt(whole.area())});
  const cv::Size2d size(std::min(std::max(margin * part.width, shortest), whole.width),
                        std::min(std::max(margin * part.height, shortest), whole.height));
  return {{std::clamp(part.x + (part.width - size.width) / 2, 0.0, whole.width - size.width),
           std::clamp(part.y + (part.height - size.height) / 2, 0.0, whole.height - size.height)},
          size};
}

}  // namespace

Change find_change(const Request& request, bool is_global) {
  const EditView view(request);
  const auto amount_in = [](const cv::Mat1f& map) {
    return ramp(peak_of(map), at_the_peak.lowest, at_the_peak.highest);
  };
  const cv::Mat1f map = local_change(view);
  Change change{.amount = amount_in(map), .share = cv::mean(map > at_the_peak.highest)[0] / 255};
  cv::Rect part({}, view.size());
  if (is_global) {
    const double mean = cv::mean(colour_distance(view.ref, view.edited))[0];
    change.amount = std::max(change.amount, ramp(mean, on_average.lowest, on_average.highest));
  } else if (const cv::Mat1b region = view.edit_region(0); cv::hasNonZero(region)) {
    cv::Mat1f inside(view.size(), 0);
    map.copyTo(inside, region);
    change.elsewhere = 1 - amount_in(inside);
    part = main_part(cv::Mat(cv::max(cv::Mat(inside), cv::Mat(weight_outside_region * map))));
  } else {
    part = main_part(map);
  }
  change.box = view.box_of(part);
  change.crop = view.box_of(crop_about(part, view.size()));
  return change;
}

}  // namespace editgauge::follows
