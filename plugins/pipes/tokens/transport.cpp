#include "transport.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

namespace editgauge::tokens {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

/// By successive shortest paths. Each row has as many units as there are columns, and each column room for as many as
/// there are rows, so all amounts are whole. Prices keep every reduced cost at least 0, and at 0 where units are moved.
class Transport {
 public:
  explicit Transport(const cv::Mat1d& costs)
      : costs_(costs),
        moved_(costs.size(), 0),
        room_(1, costs.cols, costs.rows),
        row_prices_(1, costs.rows, 0.0),
        column_prices_(1, costs.cols, 0.0) {
    for (int row = 0; row < costs.rows; ++row) {
      for (int left = costs.cols; left > 0;) left -= send(row, left);
    }
  }

  [[nodiscard]] double cost() const {
    return std::inner_product(costs_.begin(), costs_.end(), moved_.begin(), 0.0) / static_cast<double>(costs_.total());
  }

 private:
  /// A path goes from a row to any column, and from a full column back to a row that has units there.
  struct Paths {
    cv::Mat1d to_rows;
    cv::Mat1d to_columns;
    cv::Mat1i row_before;     ///< for each column
    cv::Mat1i column_before;  ///< for each row
    int end = -1;             ///< the nearest column with room
  };

  /// Dijkstra's.
  [[nodiscard]] Paths shortest_paths(int start) const {
    Paths paths{cv::Mat1d(1, costs_.rows, unreached), cv::Mat1d(1, costs_.cols, unreached),
                cv::Mat1i(1, costs_.cols, -1), cv::Mat1i(1, costs_.rows, -1)};
    std::vector<int> open(static_cast<std::size_t>(costs_.cols));
    std::iota(open.begin(), open.end(), 0);
    const auto reach = [&](int row, double distance) {
      paths.to_rows(0, row) = distance;
      for (const int column : open) {
        const double further = distance + costs_(row, column) - row_prices_(0, row) - column_prices_(0, column);
        if (further >= paths.to_columns(0, column)) continue;
        paths.to_columns(0, column) = further;
        paths.row_before(0, column) = row;
      }
    };

    for (reach(start, 0);;) {
      const auto nearest = std::ranges::min_element(open, {}, [&](int column) { return paths.to_columns(0, column); });
      paths.end = std::exchange(*nearest, open.back());
      open.pop_back();
      if (room_(0, paths.end) > 0) return paths;
      for (int row = 0; row < costs_.rows; ++row) {
        if (moved_(row, paths.end) == 0 || paths.to_rows(0, row) != unreached) continue;
        paths.column_before(0, row) = paths.end;
        reach(row, paths.to_columns(0, paths.end));
      }
    }
  }

  /// As many as the shortest path takes.
  int send(int start, int most) {
    const Paths paths = shortest_paths(start);
    const double length = paths.to_columns(0, paths.end);
    for (int row = 0; row < costs_.rows; ++row) row_prices_(0, row) += std::max(length - paths.to_rows(0, row), 0.0);
    for (int column = 0; column < costs_.cols; ++column)
      column_prices_(0, column) -= std::max(length - paths.to_columns(0, column), 0.0);

    int units = std::min(most, room_(0, paths.end));
    for (int row = paths.row_before(0, paths.end); row != start; row = paths.row_before(0, paths.column_before(0, row)))
      units = std::min(units, moved_(row, paths.column_before(0, row)));
    room_(0, paths.end) -= units;
    for (int column = paths.end; column >= 0;) {
      const int row = paths.row_before(0, column);
      moved_(row, column) += units;
      column = paths.column_before(0, row);
      if (column >= 0) moved_(row, column) -= units;
    }
    return units;
  }

  cv::Mat1d costs_;
  cv::Mat1i moved_;
  cv::Mat1i room_;
  cv::Mat1d row_prices_;
  cv::Mat1d column_prices_;
};

}  // namespace

double least_transport_cost(const cv::Mat1d& costs) {
  if (!cv::checkRange(costs)) return std::numeric_limits<double>::quiet_NaN();
  return Transport(costs).cost();
}

}  // namespace editgauge::tokens
