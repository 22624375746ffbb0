#include "common/presence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <editgauge/error.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

constexpr int places_in_a_likeness = 128;

/// A likeness keeps each number as one printable character, in this many steps to either side of zero.
constexpr int steps = 31;
constexpr char zero = 'B';

/// The object is sought this many cells to each side, in halves of a cell.
constexpr int reach = 2;

// The two fitted constants: the mean cosines that count as wholly lost and as wholly kept.
constexpr double cosine_of_lost = 0.25;
constexpr double cosine_of_kept = 0.9;

double presence_for(double cosine) {
  return std::clamp((cosine - cosine_of_lost) / (cosine_of_kept - cosine_of_lost), 0.0, 1.0);
}

/// The share of each cell that the mask covers.
cv::Mat1f coverage_of(const Mask& mask, cv::Size grid) {
  cv::Mat1f cells;
  mask.pixels().convertTo(cells, CV_32F, 1.0 / 255);
  // One axis at a time, since OpenCV averages over areas only if neither of them grows.
  cv::resize(cells, cells, {grid.width, cells.rows}, 0, 0, cv::INTER_AREA);
  cv::resize(cells, cells, grid, 0, 0, cv::INTER_AREA);
  return cells;
}

/// One place of a likeness.
struct Spot {
  cv::Point cell;
  int weight = 0;
  cv::Mat1f vector;  ///< less the mean of both images, and of length 1
};

std::vector<Spot> spots_of(const Json& likeness, const cv::Mat1f& own_to_common) {
  std::vector<Spot> spots;
  for (const Json& kept : likeness.at("spots")) {
    Spot& spot = spots.emplace_back(Spot{{kept.at(0), kept.at(1)}, kept.at(2), own_to_common.clone()});
    const auto step = kept.at(3).get<float>();
    for (int i = 0; const char code : kept.at(4).get_ref<const std::string&>())
      spot.vector(i++) += step * static_cast<float>(code - zero);
    cv::normalize(spot.vector, spot.vector);
  }
  return spots;
}

/// From the reference's pixels to the edit's, so that one box becomes the other.
cv::Matx23d motion_of(const Box& from, const Box& to) {
  const double wider = (to.x2 - to.x1) / (from.x2 - from.x1);
  const double taller = (to.y2 - to.y1) / (from.y2 - from.y1);
  return {wider, 0, to.x1 - wider * from.x1, 0, taller, to.y1 - taller * from.y1};
}

/// The part of the mask whose nearest spot is more kept than lost.
Mask kept_part(const Mask& mask, const std::vector<Spot>& spots, const std::vector<double>& cosines, cv::Size grid,
               cv::Matx23d motion) {
  cv::Mat1f cells(grid);
  for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
    const auto nearest =
        std::ranges::min_element(spots, {}, [&](const Spot& spot) { return cv::norm(spot.cell - cell.pos()); });
    *cell = static_cast<float>(presence_for(cosines[static_cast<std::size_t>(nearest - spots.begin())]));
  }
  cv::resize(cells, cells, mask.size());
  // OpenCV counts from the first pixel's centre, and boxes from its corner.
  for (const int axis : {0, 1}) motion(axis, 2) += (motion(axis, axis) - 1) / 2;
  cv::Mat moved;
  cv::warpAffine(mask.pixels() & (cells >= 0.5), moved, motion, mask.size(), cv::INTER_NEAREST);
  return Mask(moved);
}

}  // namespace

FeatureMap::FeatureMap(const cv::Mat& features)
    : grid_(features.size[1], features.size[0]),
      cells_(features.reshape(1, std::vector{grid_.area(), features.size[2]})) {
  if (!cv::checkRange(cells_)) throw Error("the model's features are not finite");
  cv::reduce(cells_, mean_, 0, cv::REDUCE_AVG);
}

void FeatureMap::read(cv::Point2d place, cv::Mat1f& vector) const {
  const auto x = static_cast<float>(std::clamp<double>(place.x, 0, grid_.width - 1));
  const auto y = static_cast<float>(std::clamp<double>(place.y, 0, grid_.height - 1));
  const auto cell = [&](float column, float row) {
    return cells_[static_cast<int>(row) * grid_.width + static_cast<int>(column)];
  };
  const std::array corners{cell(x, y), cell(std::ceil(x), y), cell(x, std::ceil(y)), cell(std::ceil(x), std::ceil(y))};
  const float right = x - std::floor(x);
  const float down = y - std::floor(y);
  vector.create(1, cells_.cols);
  float* result = vector[0];
  for (int i = 0; i < cells_.cols; ++i) {
    result[i] = (1 - down) * ((1 - right) * corners[0][i] + right * corners[1][i]) +
                down * ((1 - right) * corners[2][i] + right * corners[3][i]);
  }
}

Json likeness_of(const Mask& mask, const FeatureMap& ref) {
  const cv::Mat1f coverage = coverage_of(mask, ref.grid());
  const double per_place = cv::sum(coverage)[0] / places_in_a_likeness;
  Json spots = Json::array();
  double covered = 0;
  cv::Mat1f vector;
  // A place falls after each equal share of the mask, row by row. A cell's weight is how many fall in it.
  for (auto cell = coverage.begin(); cell != coverage.end(); ++cell) {
    const long before = std::lround(covered / per_place);
    covered += *cell;
    const long weight = std::lround(covered / per_place) - before;
    if (weight == 0) continue;
    ref.read(cell.pos(), vector);
    vector -= ref.mean();
    const auto step = static_cast<float>(cv::norm(vector, cv::NORM_INF) / steps);
    std::string codes;
    for (const float value : vector) codes += static_cast<char>(zero + (step > 0 ? std::lround(value / step) : 0));
    spots.push_back({cell.pos().x, cell.pos().y, weight, step, codes});
  }
  return {{"mean", std::vector<float>(ref.mean())}, {"spots", spots}};
}

Presence find_likeness(const Json& likeness, const Mask& mask, const Box& from, const Box& to,
                       const FeatureMap& edited) {
  const cv::Mat1f ref_mean = cv::Mat1f(likeness.at("mean").get<std::vector<float>>(), true).reshape(1, 1);
  const cv::Mat common_mean = (ref_mean + edited.mean()) / 2;
  const std::vector<Spot> spots = spots_of(likeness, cv::Mat(ref_mean - common_mean));
  const cv::Matx23d motion = motion_of(from, to);
  const cv::Size2d cell(1.0 * mask.size().width / edited.grid().width, 1.0 * mask.size().height / edited.grid().height);

  struct Match {
    std::vector<double> cosines;
    double mean = 0;
  };
  cv::Mat1f vector;
  const auto match_at = [&](cv::Point2d offset) {
    Match match;
    for (const Spot& spot : spots) {
      const cv::Vec2d pixel =
          motion * cv::Vec3d((spot.cell.x + 0.5) * cell.width, (spot.cell.y + 0.5) * cell.height, 1);
      edited.read(cv::Point2d(pixel[0] / cell.width - 0.5, pixel[1] / cell.height - 0.5) + offset, vector);
      vector -= common_mean;
      match.cosines.push_back(spot.vector.dot(vector) / std::max(cv::norm(vector), 1e-12));
      match.mean += match.cosines.back() * spot.weight / places_in_a_likeness;
    }
    return match;
  };

  Match best = match_at({});
  for (int y = -2 * reach; y <= 2 * reach; ++y) {
    for (int x = -2 * reach; x <= 2 * reach; ++x) {
      if (x * x + y * y > 4 * reach * reach) continue;
      if (Match other = match_at({x / 2.0, y / 2.0}); other.mean > best.mean + 1e-9) best = std::move(other);
    }
  }
  return {
      presence_for(best.mean), kept_part(mask, spots, best.cosines, edited.grid(), motion), {{"cosine", best.mean}}};
}

}  // namespace editgauge
