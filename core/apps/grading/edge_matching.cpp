#include "grading/edge_matching.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "grading/edge_map.hpp"
#include "grading/precision_curve.hpp"

namespace editgauge::grading {
namespace {

constexpr double reach_in_diagonals = 0.0075;

/// A largest matching between true pixels and marks, which are both known by their places in a list.
class Pairing {
 public:
  Pairing(const cv::Mat1b& marks, const cv::Mat1b& truth, double reach) : reach_(reach), size_(marks.size()) {
    cv::findNonZero(marks, marks_);
    cv::findNonZero(truth, truths_);
    for (int y = 0; y <= size_.height; ++y)
      row_starts_.push_back(
          static_cast<std::size_t>(std::ranges::lower_bound(marks_, y, {}, &cv::Point::y) - marks_.begin()));
    truth_of_.assign(marks_.size(), none);
    reached_from_.assign(marks_.size(), none);
    mark_of_.assign(truths_.size(), none);

    // The nearest first, so that annotators who agree are paired with the same marks.
    for (std::size_t i = 0; i < truths_.size(); ++i) take_nearest(i);
    for (std::size_t i = 0; i < truths_.size(); ++i) {
      if (mark_of_[i] == none) make_room_for(i);
    }
  }

  [[nodiscard]] std::vector<cv::Point> paired_marks() const {
    std::vector<cv::Point> paired;
    for (const std::size_t mark : mark_of_) {
      if (mark != none) paired.push_back(marks_[mark]);
    }
    return paired;
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  template <class Visit>
  void for_marks_near(std::size_t truth, Visit visit) const {
    const auto [x, y] = truths_[truth];
    const int rows = cvFloor(reach_);
    for (int row = std::max(y - rows, 0); row <= std::min(y + rows, size_.height - 1); ++row) {
      const int columns = cvFloor(std::sqrt(reach_ * reach_ - (row - y) * (row - y)));
      const cv::Point* end = marks_.data() + row_starts_[static_cast<std::size_t>(row) + 1];
      const cv::Point* mark = std::ranges::lower_bound(marks_.data() + row_starts_[static_cast<std::size_t>(row)], end,
                                                       x - columns, {}, &cv::Point::x);
      for (; mark != end && mark->x <= x + columns; ++mark) visit(static_cast<std::size_t>(mark - marks_.data()));
    }
  }

  /// Gives the mark that the true pixel had before.
  std::size_t pair(std::size_t truth, std::size_t mark) {
    truth_of_[mark] = truth;
    return std::exchange(mark_of_[truth], mark);
  }

  void take_nearest(std::size_t truth) {
    const auto distance = [&](std::size_t mark) { return cv::norm(marks_[mark] - truths_[truth]); };
    std::size_t nearest = none;
    for_marks_near(truth, [&](std::size_t mark) {
      if (truth_of_[mark] == none && (nearest == none || distance(mark) < distance(nearest))) nearest = mark;
    });
    if (nearest != none) pair(truth, nearest);
  }

  /// Looks for a chain of pairs that can each move on to another mark, the last one to a free one.
  void make_room_for(std::size_t truth) {
    std::vector<std::size_t> reached;
    const auto look_around = [&](std::size_t from) {
      for_marks_near(from, [&](std::size_t mark) {
        if (reached_from_[mark] != none) return;
        reached_from_[mark] = from;
        reached.push_back(mark);
      });
    };
    look_around(truth);
    std::size_t next = 0;
    while (next < reached.size() && truth_of_[reached[next]] != none) look_around(truth_of_[reached[next++]]);
    // Marks that lead to no free one never will, so they stay reached, and later searches pass them by.
    if (next == reached.size()) return;
    for (std::size_t mark = reached[next]; mark != none;) mark = pair(reached_from_[mark], mark);
    for (const std::size_t mark : reached) reached_from_[mark] = none;
  }

  double reach_;
  cv::Size size_;
  std::vector<cv::Point> marks_;  ///< row by row
  std::vector<cv::Point> truths_;
  std::vector<std::size_t> row_starts_;
  std::vector<std::size_t> truth_of_;
  std::vector<std::size_t> mark_of_;
  std::vector<std::size_t> reached_from_;
};

EdgeCount count_marks(const cv::Mat1b& marks, std::span<const cv::Mat1b> truths) {
  EdgeCount count{.marked = 1.0 * cv::countNonZero(marks)};
  cv::Mat1b is_right(marks.size(), 0);
  for (const cv::Mat1b& truth : truths) {
    count.true_pixels += cv::countNonZero(truth);
    for (const cv::Point mark : paired_marks(marks, truth, reach_in_diagonals * std::hypot(marks.cols, marks.rows))) {
      ++count.found;
      is_right(mark) = 1;
    }
  }
  count.marked_rightly = cv::countNonZero(is_right);
  return count;
}

const EdgeCount& best_of(const EdgeCounts& counts) {
  return *std::ranges::max_element(counts, {}, &EdgeCount::f_measure);
}

}  // namespace

std::vector<cv::Point> paired_marks(const cv::Mat1b& marks, const cv::Mat1b& truth, double reach) {
  return Pairing(marks, truth, reach).paired_marks();
}

double EdgeCount::f_measure() const { return found > 0 ? 2 * precision() * recall() / (precision() + recall()) : 0; }

EdgeCount& EdgeCount::operator+=(const EdgeCount& other) {
  marked += other.marked;
  marked_rightly += other.marked_rightly;
  true_pixels += other.true_pixels;
  found += other.found;
  return *this;
}

EdgeCounts count_edges(const cv::Mat1f& strengths, std::span<const cv::Mat1b> truths) {
  EdgeCounts counts;
  for (double hundredths = 100; EdgeCount& count : counts)
    count = count_marks(thinned(cv::Mat(strengths >= --hundredths / 100)), truths);
  return counts;
}

EdgeFigures figures_of(std::span<const EdgeCounts* const> images) {
  EdgeCounts total;
  EdgeCount each_at_its_best;
  for (const EdgeCounts* image : images) {
    for (std::size_t i = 0; i < total.size(); ++i) total[i] += (*image)[i];
    each_at_its_best += best_of(*image);
  }
  if (total.front().true_pixels == 0) return {NAN, NAN, NAN, NAN, total};

  std::vector<PrecisionCurve::Step> steps;
  for (const EdgeCount& count : total) steps.push_back({count.recall(), count.precision()});
  std::ranges::stable_sort(steps, {}, &PrecisionCurve::Step::recall);  // Thinning can lose a match as marks are added.
  const PrecisionCurve curve(std::move(steps));
  return {best_of(total).f_measure(), each_at_its_best.f_measure(), curve.area(), curve.recall_at(0.5), total};
}

}  // namespace editgauge::grading
