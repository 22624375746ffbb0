#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <opencv2/core/types.hpp>
#include <utility>
#include <vector>

namespace editgauge::objects {

/// Finds the rectangles that meet a region, in a time that does not grow with how many lie elsewhere.
class Neighbourhood {
 public:
  /// They are numbered from 0, as they come.
  void add(const cv::Rect& bounds) {
    for_each_cell(bounds, [&](const Cell& cell) { cells_[cell].push_back(bounds_.size()); });
    bounds_.push_back(bounds);
  }

  /// In ascending order.
  [[nodiscard]] std::vector<std::size_t> meeting(const cv::Rect& region) const {
    std::vector<std::size_t> found;
    for_each_cell(region, [&](const Cell& cell) {
      const auto members = cells_.find(cell);
      if (members == cells_.end()) return;
      for (const std::size_t member : members->second) {
        // Only in the cell where the two begin to meet, or it would be found in each.
        const cv::Rect common = bounds_[member] & region;
        if (!common.empty() && cell_of(common.tl()) == cell) found.push_back(member);
      }
    });
    std::ranges::sort(found);
    return found;
  }

 private:
  using Cell = std::pair<int, int>;
  static constexpr int cell_side = 32;

  static Cell cell_of(cv::Point pixel) { return {pixel.y / cell_side, pixel.x / cell_side}; }

  template <class Visit>
  static void for_each_cell(const cv::Rect& region, Visit visit) {
    const auto [top, left] = cell_of(region.tl());
    const auto [bottom, right] = cell_of(region.br() - cv::Point(1, 1));
    for (int row = top; row <= bottom; ++row) {
      for (int column = left; column <= right; ++column) visit(Cell(row, column));
    }
  }

  std::map<Cell, std::vector<std::size_t>> cells_;
  std::vector<cv::Rect> bounds_;
};

}  // namespace editgauge::objects
