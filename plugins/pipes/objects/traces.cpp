#include "traces.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace editgauge::objects_pipe {
namespace {

// A trace has less than one of these shares of what its object had.
constexpr double share_of_contrast = 0.5;
constexpr double share_of_detail = 0.2;

/// Mean distances in RGB.
struct Look {
  double contrast = 0;  ///< of its pixels from the colour around it
  double detail = 0;    ///< of those from their own middle colour

  [[nodiscard]] bool is_faint_beside(const Look& object) const {
    return contrast < share_of_contrast * object.contrast || detail < share_of_detail * object.detail;
  }
};

cv::Mat1b grown(const cv::Mat& mask, int pixels) {
  cv::Mat1b result;
  cv::dilate(mask, result, cv::Mat1b(2 * pixels + 1, 2 * pixels + 1, 1));
  return result;
}

std::vector<cv::Vec3d> colours_in(const cv::Mat3b& pixels, const cv::Mat& mask) {
  std::vector<cv::Point> places;
  cv::findNonZero(mask, places);
  std::vector<cv::Vec3d> colours;
  for (const cv::Point& place : places) colours.emplace_back(pixels(place));
  return colours;
}

/// A median, so that a neighbour among the colours does not move it.
cv::Vec3d middle_of(std::vector<cv::Vec3d> colours) {
  cv::Vec3d middle;
  const auto half = colours.begin() + std::ssize(colours) / 2;
  for (int channel = 0; channel < 3; ++channel) {
    std::ranges::nth_element(colours, half, {}, [&](const cv::Vec3d& colour) { return colour[channel]; });
    middle[channel] = (*half)[channel];
  }
  return middle;
}

double mean_distance(const std::vector<cv::Vec3d>& colours, const cv::Vec3d& from) {
  double sum = 0;
  for (const cv::Vec3d& colour : colours) sum += cv::norm(colour - from);
  return sum / static_cast<double>(colours.size());
}

Look look_of(const Patch& mask, const Image& image) {
  const int reach = 3 + cvRound(std::sqrt(mask.area()) / 8);
  const cv::Rect region =
      (mask.bounds() - cv::Point(reach, reach) + cv::Size(2 * reach, 2 * reach)) & cv::Rect({}, image.size());
  const cv::Mat1b inside = mask.within(region).pixels();
  const cv::Mat3b pixels = image.rgb()(region);
  // The outline's own pixels are a blend of both sides.
  std::vector<cv::Vec3d> own = colours_in(pixels, ~grown(~inside, 1));
  if (own.empty()) own = colours_in(pixels, inside);
  const std::vector<cv::Vec3d> around = colours_in(pixels, grown(inside, reach) & ~grown(inside, 1));
  return {.contrast = mean_distance(own, middle_of(around.empty() ? own : around)),
          .detail = mean_distance(own, middle_of(own))};
}

/// Lost if the edit's proposal is faint beside the reference's, and gained if it is the other way round. If neither is,
/// or each in a way of its own, both are objects.
std::optional<Outcome> fading(const Proposal& ref, const Proposal& edited, const Request& request) {
  const Look before = look_of(ref.mask, request.ref);
  const Look after = look_of(edited.mask, request.edited);
  if (after.is_faint_beside(before) == before.is_faint_beside(after)) return std::nullopt;
  return after.is_faint_beside(before) ? Outcome::lost : Outcome::gained;
}

}  // namespace

void doubt_faint_matches(Census& census, const Request& request) {
  for (Object& object : census) {
    if (object.outcome == Outcome::matched)
      object.outcome = fading(*object.ref, *object.edited, request).value_or(Outcome::matched);
  }
}

void mark_traces(Census& census, const Request& request) {
  const auto those = [&](Outcome outcome) {
    return census | std::views::filter([outcome](const Object& object) { return object.outcome == outcome; });
  };
  std::vector<Object*> traces;
  for (Object& lost : those(Outcome::lost)) {
    for (Object& gained : those(Outcome::gained)) {
      const Patch& before = lost.ref->mask;
      const Patch& after = gained.edited->mask;
      if (std::max(share_within(before, after), share_within(after, before)) <= 0.5) continue;
      if (const auto outcome = fading(*lost.ref, *gained.edited, request))
        traces.push_back(outcome == Outcome::lost ? &gained : &lost);
    }
  }
  for (Object* trace : traces) trace->outcome = Outcome::trace;
}

}  // namespace editgauge::objects_pipe
