#pragma once

#include <editgauge/segmenter.hpp>
#include <span>
#include <vector>

namespace editgauge::grading {

/// A click in the middle of each of `side` by `side` cells, row by row.
std::vector<Prompt> grid_of_clicks(int side, cv::Size image);

struct RankedBox {
  cv::Rect box;
  double score = 0;
};

/// Non-maximum suppression. The places of the boxes that stay, best first: a box goes if it is empty, or if its IoU
/// with a better one that stays is above `most_overlap`.
std::vector<std::size_t> suppress_overlaps(std::span<const RankedBox> boxes, double most_overlap);

}  // namespace editgauge::grading
