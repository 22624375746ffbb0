#include "image/change.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace editgauge {
namespace {

constexpr double blank_deviation = 2;

constexpr int overview_side = 256;
constexpr int tile_side = 128;
constexpr int tiles_per_side = 3;
constexpr int smallest_side_for_shift = 32;
constexpr double least_response = 0.2;  // Unrelated pictures stay below it.

/// Keeps OpenCV from using Intel's IPP on this thread. IPP asks the CPU for its maker before each transform, and in a
/// virtual machine that takes longer than the transform.
class WithoutIpp {
 public:
  WithoutIpp() { cv::ipp::setUseIPP(false); }
  WithoutIpp(const WithoutIpp&) = delete;
  WithoutIpp& operator=(const WithoutIpp&) = delete;
  ~WithoutIpp() { cv::ipp::setUseIPP(was_used_); }

 private:
  bool was_used_ = cv::ipp::useIPP();
};

cv::Mat grey_of(const Image& image) {
  cv::Mat grey;
  cv::cvtColor(image.rgb(), grey, cv::COLOR_RGB2GRAY);
  return grey;
}

cv::Mat shrunk(const cv::Mat& pixels, cv::Size size) {
  cv::Mat small;
  cv::resize(pixels, small, size, 0, 0, cv::INTER_AREA);
  return small;
}

/// By phase correlation. Nothing if the two have too little in common to tell.
std::optional<cv::Point2d> correlate(const cv::Mat& first, const cv::Mat& second) {
  cv::Mat window;
  cv::createHanningWindow(window, first.size(), CV_32F);
  const auto centred = [](const cv::Mat& grey) {
    cv::Mat values;
    grey.convertTo(values, CV_32F, 1, -cv::mean(grey)[0]);
    return values;
  };
  double response = 0;
  const cv::Point2d shift = cv::phaseCorrelate(centred(first), centred(second), window, &response);
  return response >= least_response ? std::optional(shift) : std::nullopt;
}

/// OpenCV's phase correlation is half a pixel off on odd sides.
int even_side(int most) {
  int side = most - most % 2;
  while (cv::getOptimalDFTSize(side) != side) side -= 2;
  return side;
}

cv::Point rough_shift(const cv::Mat& ref, const cv::Mat& edited) {
  const cv::Size size(even_side(std::min(ref.cols, overview_side)), even_side(std::min(ref.rows, overview_side)));
  const cv::Point2d shift = correlate(shrunk(ref, size), shrunk(edited, size)).value_or(cv::Point2d());
  return {cvRound(shift.x * ref.cols / size.width), cvRound(shift.y * ref.rows / size.height)};
}

/// Of tiles at full resolution, spread over the part that both images show after the rough shift.
std::vector<cv::Point2d> tile_shifts(const cv::Mat& ref, const cv::Mat& edited, cv::Point rough) {
  const cv::Rect common = cv::Rect({}, ref.size()) & cv::Rect(-rough, ref.size());
  const cv::Size tile(even_side(std::clamp(common.width / 2, 2, tile_side)),
                      even_side(std::clamp(common.height / 2, 2, tile_side)));
  std::vector<cv::Point2d> shifts;
  for (int i = 0; i < tiles_per_side * tiles_per_side; ++i) {
    const cv::Point corner =
        common.tl() + cv::Point((common.width - tile.width) * (i % tiles_per_side) / (tiles_per_side - 1),
                                (common.height - tile.height) * (i / tiles_per_side) / (tiles_per_side - 1));
    if (const auto shift = correlate(ref({corner, tile}), edited({corner + rough, tile})))
      shifts.push_back(*shift + cv::Point2d(rough));
  }
  return shifts;
}

}  // namespace

bool is_blank(const Image& image) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(image.rgb(), mean, deviation);
  return cv::norm(deviation, cv::NORM_INF) < blank_deviation;
}

std::optional<cv::Point> find_shift(const Image& ref, const Image& edited) {
  if (std::min(ref.size().width, ref.size().height) < smallest_side_for_shift) return std::nullopt;
  const WithoutIpp faster;
  const cv::Mat before = grey_of(ref);
  const cv::Mat after = grey_of(edited);
  const std::vector<cv::Point2d> shifts = tile_shifts(before, after, rough_shift(before, after));

  // An object that moved takes a few tiles with it. The picture has moved only if nearly all that can tell agree.
  for (const cv::Point2d& candidate : shifts) {
    cv::Point2d sum;
    int agreeing = 0;
    for (const cv::Point2d& shift : shifts) {
      if (cv::norm(shift - candidate) > 1) continue;
      sum += shift;
      ++agreeing;
    }
    if (agreeing < 4 || 4L * agreeing < 3 * std::ssize(shifts)) continue;
    const cv::Point shift(cvRound(sum.x / agreeing), cvRound(sum.y / agreeing));
    return std::max(std::abs(shift.x), std::abs(shift.y)) >= 2 ? std::optional(shift) : std::nullopt;
  }
  return std::nullopt;
}

bool aspect_differs(cv::Size ref, cv::Size edited) {
  const double change = std::abs(edited.aspectRatio() / ref.aspectRatio() - 1);
  return change > std::max(0.01, 1.0 / std::min(edited.width, edited.height));
}

}  // namespace editgauge
