#include <algorithm>
#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>
#include <regex>

#include "matching.hpp"

namespace editgauge::align {
namespace {

constexpr int working_side = 1024;
constexpr std::size_t longest_instruction = 2000;

// In pixels of the working size.
constexpr double feature_tolerance = 3;
constexpr double patch_tolerance = 0.75;
constexpr double least_drift = 0.4;  // Less than this is within the error of the estimate.

constexpr std::size_t least_inliers = 15;
constexpr double least_agreement = 0.5;  // Of the patches that were found at all.

// The share of the picture that the inliers must surround. One object that has moved must not pass for a drift.
constexpr double least_spread = 0.25;
constexpr double least_spread_if_asked_to_move = 0.6;

bool mentions(const std::string& instruction, const std::regex& words) {
  return std::regex_search(instruction.substr(0, longest_instruction), words);
}

bool asks_for_new_view(const std::string& instruction) {
  static const std::regex words(
      R"(\b(zoom(s|ed|ing)? (in|out|into|on)|zoom\W*$|crop (the (image|photo|picture|frame)|it|this|to|in|out)|re-?frame|uncrop|outpaint|pan (to|left|right|up|down)|)"
      R"((extend|expand|widen|rotate|flip|mirror|shift|move|tilt|straighten) the (image|photo|picture|canvas|frame|scene|view)|(move|turn|tilt|rotate|pull) the camera|)"
      R"(camera (angle|position|view)|viewpoint|point of view|perspective|close-?up|wide(-| )(angle|shot)|)"
      R"((side|top|top-down|front|rear|back|aerial|overhead|eye|another|different|new) (view|angle)|(seen|view|viewed|shot) from)\b|视角|镜头|裁剪|扩图|特写)",
      std::regex::icase);
  return mentions(instruction, words);
}

bool asks_to_move_something(const std::string& instruction) {
  static const std::regex words(
      R"(\b(move|shift|enlarge|shrink|resize|scale|bigger|larger|smaller|closer|farther|further|centre|center)\b|移动|放大|缩小)",
      std::regex::icase);
  return mentions(instruction, words);
}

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
  Estimate(const PreparerRequest& request, cv::Size size)
      : size_(size),
        ref_(grey_at(request.ref, size)),
        edited_(grey_at(request.edited.value(), size)),
        usable_(usable_part(request, size)),
        patches_(ref_, edited_, usable_),
        least_spread_(asks_to_move_something(request.text.instruction) ? least_spread_if_asked_to_move : least_spread) {
  }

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
      return is_agreed && spread_of(found) >= least_spread_ ? std::optional(found) : std::nullopt;
    }
    return std::nullopt;
  }

  /// As a share of what both images show.
  [[nodiscard]] double spread_of(const Consensus& found) const {
    std::vector<cv::Point2f> places;
    for (const Match& match : found.inliers) places.emplace_back(match.edited);
    std::vector<cv::Point2f> hull;
    cv::convexHull(places, hull);
    const cv::Rect2d overlap =
        cv::Rect2d(found.transform({}), found.transform(cv::Point(size_))) & cv::Rect2d({}, cv::Size2d(size_));
    return cv::contourArea(hull) / overlap.area();
  }

  cv::Size size_;
  cv::Mat1b ref_;
  cv::Mat1b edited_;
  cv::Mat1b usable_;
  Patches patches_;
  double least_spread_;
};

class Aligner final : public Preparer {
 public:
  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    if (asks_for_new_view(request.text.instruction))
      return {.facts = {{"reason", "the instruction asks for a new view"}}};
    if (request.edited.value().digest() == request.ref.digest()) return {.matrix = cv::Matx23d::eye()};

    const cv::Size full = request.ref.size();
    const double factor = std::min(1.0, 1.0 * working_side / std::max(full.width, full.height));
    const cv::Size size(std::max(1, cvRound(factor * full.width)), std::max(1, cvRound(factor * full.height)));
    const std::optional<Consensus> found = Estimate(request, size).best(request.edited_size);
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
