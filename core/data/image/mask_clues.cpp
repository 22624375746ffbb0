#include "image/mask_clues.hpp"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

cv::Mat morphed(const cv::Mat& pixels, cv::MorphTypes operation, int reach = 1) {
  cv::Mat result;
  cv::morphologyEx(pixels, result, operation, cv::Mat(), {-1, -1}, reach);
  return result;
}

cv::Mat blurred(const cv::Mat& values, double deviation) {
  cv::Mat1f result;
  cv::GaussianBlur(values, result, {}, deviation);
  return result;
}

cv::Mat distance_to(const cv::Mat& pixels) {
  cv::Mat1f distance;
  cv::distanceTransform(~pixels, distance, cv::DIST_L2, 3);
  return distance;
}

int count_middle_tones(const Levels& levels) {
  return cv::countNonZero((levels.values > 0.2 * levels.highest) & (levels.values < 0.8 * levels.highest));
}

/// The levels of `image`, which is first made grey if `other` is.
cv::Mat levels_like(const Image& image, const Image& other) {
  cv::Mat grey;
  cv::Mat grey_again;
  cv::cvtColor(other.rgb(), grey, cv::COLOR_RGB2GRAY);
  cv::cvtColor(grey, grey_again, cv::COLOR_GRAY2RGB);
  if (cv::norm(other.rgb(), grey_again, cv::NORM_INF) > 0) return Levels(image.rgb()).values;
  cv::cvtColor(image.rgb(), grey, cv::COLOR_RGB2GRAY);
  return Levels(grey).values;
}

/// The pixels of those parts of `pixels` that touch both `first` and `second`.
int count_between(const cv::Mat& pixels, const cv::Mat& first, const cv::Mat& second) {
  cv::Mat1i parts;
  const auto count = static_cast<std::size_t>(cv::connectedComponents(pixels, parts));
  const cv::Mat1b near_first = morphed(first, cv::MORPH_DILATE);
  const cv::Mat1b near_second = morphed(second, cv::MORPH_DILATE);
  std::vector<cv::Vec3i> tallies(count);
  for (int i = 0; i < parts.rows * parts.cols; ++i)
    tallies[static_cast<std::size_t>(parts(i))] += cv::Vec3i(1, near_first(i) / 255, near_second(i) / 255);
  int between = 0;
  for (std::size_t part = 1; part < count; ++part)
    between += tallies[part][1] > 0 && tallies[part][2] > 0 ? tallies[part][0] : 0;
  return between;
}

}  // namespace

Levels::Levels(const cv::Mat& pixels) {
  std::vector<cv::Mat> channels;
  cv::split(pixels, channels);
  const cv::Mat largest = channels.size() == 1 ? channels[0] : cv::max(cv::max(channels[0], channels[1]), channels[2]);
  largest.convertTo(values, CV_32F);
  cv::minMaxLoc(values, &lowest, &highest);
}

bool Levels::has_only_two() const { return cv::countNonZero((values > lowest) & (values < highest)) == 0; }

cv::Mat Levels::bright_half() const { return values > (lowest + highest) / 2; }

double share_of_border(const cv::Mat& pixels) {
  int marked = 0;
  for (const cv::Mat& edge : {pixels.row(0), pixels.row(pixels.rows - 1), pixels.col(0), pixels.col(pixels.cols - 1)})
    marked += cv::countNonZero(edge);
  return marked / (2.0 * (pixels.rows + pixels.cols));
}

bool is_label_map(const Levels& levels) {
  struct Label {
    int pixels = 0;
    int flat = 0;
    bool touches_ground = false;
  };
  const cv::Mat1f least = morphed(levels.values, cv::MORPH_ERODE);
  const cv::Mat1f most = morphed(levels.values, cv::MORPH_DILATE);
  std::map<float, Label> labels;
  for (int i = 0; i < least.rows * least.cols; ++i) {
    if (levels.values(i) == 0) continue;
    Label& label = labels[levels.values(i)];
    ++label.pixels;
    label.flat += least(i) == most(i) ? 1 : 0;
    label.touches_ground |= least(i) == 0;
  }
  const auto count = [&](auto is_such) { return std::ranges::count_if(labels, is_such); };
  // Enlarged, a JPEG's ripples are flat too, but they lie at both ends. A feathered edge's steps leave the ground.
  const bool has_ripples = count([&](const auto& label) { return label.first > 0.8 * levels.highest; }) > 2;
  return (!has_ripples || 10 * count_middle_tones(levels) > cv::countNonZero(levels.values)) &&
         4 * count([](const auto& label) { return 10 * label.second.flat > label.second.pixels; }) >=
             3 * std::ssize(labels) &&
         2 * count([](const auto& label) { return label.second.touches_ground; }) >= std::ssize(labels);
}

bool has_label_near_black(const Levels& levels) {
  return count_middle_tones(levels) == 0 &&
         cv::countNonZero((levels.values > 0) & (levels.values < levels.highest / 50)) > 0;
}

bool is_two_toned(const Levels& levels) {
  const cv::Mat tone = blurred((levels.values - levels.lowest) / (levels.highest - levels.lowest), 1);
  const cv::Mat1b bright = levels.bright_half();
  const cv::Mat off_the_edge = (tone > 0.2) & (tone < 0.7) & ~morphed(bright, cv::MORPH_GRADIENT, 3);
  if (50 * cv::countNonZero(off_the_edge) <= cv::countNonZero(bright)) return true;
  // A wide feather has many middle tones, but no sharp edge and no texture.
  return 1000 * cv::countNonZero(cv::abs(tone - blurred(tone, 1)) > 0.02) <= tone.rows * tone.cols;
}

PhotoCopy::PhotoCopy(Image copy, const Image& ref)
    : image(std::move(copy)), copy_(Levels(image.rgb()).values), ref_(levels_like(ref.resized(image.size()), image)) {}

bool PhotoCopy::resembles_reference(const cv::Mat& where) const {
  const cv::Mat inner = morphed(where, cv::MORPH_ERODE, 3);
  const auto spread_of = [&](const cv::Mat& values) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(blurred(values, 1), mean, deviation, inner);
    return deviation[0];
  };
  const double variety = spread_of(ref_);
  return variety > 2 && spread_of(copy_ - ref_) < variety / 2;
}

PhotoCopy::BlackedOut PhotoCopy::blacked_out() const {
  constexpr float darkest_sure = 24;  // Below it, lossy coding or resampling may turn a shadow black.
  const cv::Mat lit = copy_ > darkest_sure;
  if (!resembles_reference(lit)) return {morphed(copy_ < darkest_sure / 4, cv::MORPH_OPEN)};

  const bool is_exact = cv::norm(copy_, ref_, cv::NORM_INF, lit) == 0;
  const cv::Mat unknown = (ref_ <= (is_exact ? 0 : darkest_sure / 2)) & ~lit;
  cv::Mat erased = (copy_ * 2 < ref_) & ~lit & ~unknown;
  if (!is_exact)
    erased &= morphed(morphed(erased | unknown, cv::MORPH_OPEN) & (copy_ < darkest_sure / 4), cv::MORPH_DILATE, 2);
  const cv::Mat kept = ~erased & ~unknown;
  cv::Mat region = distance_to(erased) < distance_to(kept);
  if (!is_exact) region = morphed(morphed(region, cv::MORPH_CLOSE), cv::MORPH_OPEN);
  return {region, count_between(unknown, erased, kept)};
}

}  // namespace editgauge
