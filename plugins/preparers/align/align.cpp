#include <algorithm>
#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>

#include "common/english/instruction.hpp"
#include "matching.hpp"

namespace editgauge::align {
namespace {

constexpr int working_side = 1024;

// In pixels of the working size.
constexpr double feature_tolerance = 3;
constexpr double patch_tolerance = 0.75;
constexpr double least_drift = 0.4;  // Less than this is within the error of the estimate.

constexpr std::size_t least_inliers = 15;
constexpr double least_agreement = 0.5;  // Of the patches that were found at all.

// The share of the picture that the inliers must surround. One object that has moved must not pass for a drift.
constexpr double least_spread = 0.25;
constexpr double least_spread_if_asked_to_move = 0.6;

cv::Mat1b grey_at(const Image& image, cv::Size size) {
  cv::Mat1b grey;
  cv::cvtColor(image.rgb(), grey, cv::COLOR_RGB2GRAY);
  cv::resize(grey, grey, size, 0, 0, cv::INTER_AREA);
  return grey;
}

/// All but what the pair says should change.
cv::Mat1b usable_part(const PreparerRequest& request, cv::Size size) {
  cv::Mat1b usable(size, 255);
  if (request.edit_mask) usable.setTo(0, request.edit_mask->resized(size).pixels());
  for (std::size_t i = 0; i < request.roles.size(); ++i) {
    if (request.roles[i] == Role::edit) usable(request.boxes.at(i).rescaled(request.ref.size(), size).pixels(size)) = 0;
  }
  return usable;
}

class Estimate {
 public:
  Estimate(const PreparerRequest& request, const cv::Mat1b& usable, bool is_asked_to_move)
      : size_(usable.size()),
        ref_(grey_at(request.ref, size_)),
        edited_(grey_at(request.edited.value(), size_)),
        usable_(usable),
        patches_(ref_, edited_, usable_),
        is_asked_to_move_(is_asked_to_move) {}

  /// Nothing if the evidence is weak. `own_size` is the edit's, before it was stretched to the reference's.
  [[nodiscard]] std::optional<Consensus> best(cv::Size own_size) const {
    // Most edits are in place or nearly so, and need no features.
    if (auto near = refined({})) return near;
    const Features of_ref(ref_, size_, usable_);
    const auto from_features = [&](cv::Size shape) {
      return refined(find_consensus(of_ref.matches_in(Features(edited_, shape)), feature_tolerance).transform);
    };
    auto found = from_features(own_size);
    return found || own_size.aspectRatio() == size_.aspectRatio() ? found : from_features(size_);
  }

 private:
  [[nodiscard]] std::optional<Consensus> refined(const Transform& guess) const {
    Consensus found{guess};
    for (int round = 0; round < 3; ++round) {
      const Transform earlier = found.transform;
      const std::vector<Match> matches = patches_.matches_near(earlier);
      found = find_consensus(matches, patch_tolerance);
      if (found.inliers.size() < least_inliers) return std::nullopt;
      if (round < 2 && found.transform.distance_to(earlier, size_) > least_drift / 4) continue;
      const bool is_agreed =
          static_cast<double>(found.inliers.size()) >= least_agreement * static_cast<double>(matches.size());
      return is_agreed && is_spread(found) ? std::optional(found) : std::nullopt;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_spread(const Consensus& found) const {
    std::vector<cv::Point2f> places;
    for (const Match& match : found.inliers) places.emplace_back(match.edited);
    std::vector<cv::Point2f> hull;
    cv::convexHull(places, hull);
    const cv::Rect2d reference(found.transform({}), found.transform(cv::Point(size_)));
    const cv::Rect2d overlap = reference & cv::Rect2d({}, cv::Size2d(size_));
    // An object that was enlarged fills more of the overlap, but no more of the reference.
    return cv::contourArea(hull) >=
           (is_asked_to_move_ ? least_spread_if_asked_to_move * reference.area() : least_spread * overlap.area());
  }

  cv::Size size_;
  cv::Mat1b ref_;
  cv::Mat1b edited_;
  cv::Mat1b usable_;
  Patches patches_;
  bool is_asked_to_move_;
};

/// What lies outside the edited region decides. If the instruction leaves everything in place, the region is evidence
/// too, and then a pair gets the same transform with its boxes as without.
std::optional<Consensus> estimate(const PreparerRequest& request, const english::Intent& intent, cv::Size size) {
  const cv::Mat1b outside = usable_part(request, size);
  auto from_outside = Estimate(request, outside, intent.moves).best(request.edited_size);
  if (intent.moves || intent.kind == "unknown" || cv::countNonZero(outside) == size.area()) return from_outside;
  auto from_all = Estimate(request, cv::Mat1b(size, 255), false).best(request.edited_size);
  const bool is_contradicted = !from_all || (from_outside && from_outside->transform.distance_to(
                                                                 from_all->transform, size) > 2 * patch_tolerance);
  return is_contradicted ? from_outside : from_all;
}

class Aligner final : public Preparer {
 public:
  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    const english::Intent intent = english::read_instruction(request.text.instruction);
    if (intent.kind == "view") return {.facts = {{"reason", "the instruction asks for a new view"}}};
    if (request.edited.value().digest() == request.ref.digest()) return {.matrix = cv::Matx23d::eye()};

    const cv::Size full = request.ref.size();
    const double factor = std::min(1.0, 1.0 * working_side / std::max(full.width, full.height));
    const cv::Size size(std::max(1, cvRound(factor * full.width)), std::max(1, cvRound(factor * full.height)));
    const std::optional<Consensus> found = estimate(request, intent, size);
    if (!found) return {.facts = {{"reason", "too little of the picture matches"}}};

    Transform transform = found->transform;
    transform.shift = {transform.shift.x * full.width / size.width, transform.shift.y * full.height / size.height};
    // Where an editor has drawn everything anew, the matches scatter, and a small drift means nothing.
    if (transform.distance_to({}, full) < 2 * found->scatter() / factor) transform = {};
    // A shift by whole pixels, or none, needs no resampling.
    const cv::Point2d middle = cv::Point2d(cv::Point(full)) / 2;
    const Transform whole{.shift = cv::Point(transform(middle) - middle)};
    if (transform.distance_to(whole, full) < least_drift) transform = whole;
    return {.matrix = cv::Matx23d(transform.zoom.x, 0, transform.shift.x, 0, transform.zoom.y, transform.shift.y),
            .facts = {{"matches", found->inliers.size()}}};
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_preparer<Aligner>({.key = "align",
                                .help = "Undoes a shift, zoom or crop of the edit, so that only the overlap is scored.",
                                .reads = {"instruction"},
                                .reads_edit = true,
                                .gives_matrix = true});
}

}  // namespace editgauge::align
