#include "grading/grid.hpp"

#include <algorithm>
#include <numeric>

namespace editgauge::grading {

std::vector<Prompt> grid_of_clicks(int side, cv::Size image) {
  std::vector<Prompt> prompts;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      prompts.push_back({.clicks = {{{(column + 0.5) / side * image.width, (row + 0.5) / side * image.height}}}});
  }
  return prompts;
}

std::vector<std::size_t> suppress_overlaps(std::span<const RankedBox> boxes, double most_overlap) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return boxes[i].score; });
  std::vector<std::size_t> kept;
  for (const std::size_t i : order) {
    const cv::Rect& box = boxes[i].box;
    const auto covers_it = [&](std::size_t better) {
      const double both = (box & boxes[better].box).area();
      return both / (box.area() - both + boxes[better].box.area()) > most_overlap;
    };
    if (!box.empty() && std::ranges::none_of(kept, covers_it)) kept.push_back(i);
  }
  return kept;
}

}  // namespace editgauge::grading
