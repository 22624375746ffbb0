#include "statistics/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace editgauge {
namespace {

struct Ranks {
  std::vector<double> centred;  ///< about 0
  double tied_pairs = 0;
};

template <class KeyOf>
Ranks ranks_by(std::span<const PairedValues> points, KeyOf key_of) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key_at = [&](std::size_t place) { return std::invoke(key_of, points[place]); };
  std::ranges::sort(order, {}, key_at);
  Ranks ranks{std::vector<double>(points.size())};
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && key_at(order[end]) == key_at(order[first])) ++end;
    for (std::size_t i = first; i < end; ++i)
      ranks.centred[order[i]] = (static_cast<double>(first + end) - static_cast<double>(order.size())) / 2;
    ranks.tied_pairs += static_cast<double>((end - first) * (end - first - 1)) / 2;
  }
  return ranks;
}

/// Sorts by y, and counts the pairs that were the wrong way round.
double sort_and_count(std::span<PairedValues> points) {
  if (points.size() < 2) return 0;
  const std::span left = points.first(points.size() / 2);
  const std::span right = points.subspan(left.size());
  double count = sort_and_count(left) + sort_and_count(right);
  for (auto above = left.begin(); const PairedValues& point : right) {
    while (above != left.end() && above->y <= point.y) ++above;
    count += static_cast<double>(left.end() - above);
  }
  std::ranges::inplace_merge(points, points.begin() + std::ssize(left), {}, &PairedValues::y);
  return count;
}

}  // namespace

RankCorrelation rank_correlation(std::span<const PairedValues> points) {
  const auto both = [](const PairedValues& point) { return std::pair(point.x, point.y); };
  const Ranks x = ranks_by(points, &PairedValues::x);
  const Ranks y = ranks_by(points, &PairedValues::y);
  const auto dot = [](const Ranks& a, const Ranks& b) {
    return std::inner_product(a.centred.begin(), a.centred.end(), b.centred.begin(), 0.0);
  };

  // Knight's method (1966).
  std::vector sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, both);
  const auto count = static_cast<double>(points.size());
  const double pairs = count * (count - 1) / 2;
  const double lead =
      pairs - x.tied_pairs - y.tied_pairs + ranks_by(points, both).tied_pairs - 2 * sort_and_count(sorted);
  return {.spearman = dot(x, y) / std::sqrt(dot(x, x) * dot(y, y)),
          .kendall = lead / std::sqrt((pairs - x.tied_pairs) * (pairs - y.tied_pairs)),
          .concordance = (1 + lead / (pairs - y.tied_pairs)) / 2};
}

}  // namespace editgauge
