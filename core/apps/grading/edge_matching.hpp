#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace editgauge::grading {

// The evaluation of edges after the Berkeley benchmark (Arbelaez et al. 2011).

/// Pairs as many marked pixels as can be with true ones, one to one and at most `reach` apart. Gives those marks.
std::vector<cv::Point> paired_marks(const cv::Mat1b& marks, const cv::Mat1b& truth, double reach);

struct EdgeCount {
  double marked = 0;
  double marked_rightly = 0;  ///< by any annotator
  double true_pixels = 0;     ///< summed over the annotators
  double found = 0;

  [[nodiscard]] double precision() const { return marked > 0 ? marked_rightly / marked : 0; }
  [[nodiscard]] double recall() const { return true_pixels > 0 ? found / true_pixels : 0; }
  [[nodiscard]] double f_measure() const;

  EdgeCount& operator+=(const EdgeCount& other);
};

/// For the thresholds 0.99, 0.98 and so on down to 0.01.
using EdgeCounts = std::array<EdgeCount, 99>;

/// `strengths` are from 0 to 1. There is one thin truth for each annotator.
EdgeCounts count_edges(const cv::Mat1f& strengths, std::span<const cv::Mat1b> truths);

struct EdgeFigures {
  double ods;  ///< F at the best threshold for all the images
  double ois;  ///< F with each image at its own best
  double ap;
  double r50;  ///< the recall at a precision of 0.5
  EdgeCounts total;
};

/// NaN if no image has a true edge.
EdgeFigures figures_of(std::span<const EdgeCounts* const> images);

}  // namespace editgauge::grading
