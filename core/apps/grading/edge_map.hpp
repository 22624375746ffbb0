#pragma once

#include <opencv2/core/mat.hpp>

namespace editgauge::grading {

/// The length of the gradient, by Sobel's 3x3 kernels.
cv::Mat1f sobel(const cv::Mat1f& map);

/// Raises `strengths` to the Sobel of a mask's probabilities, on its outermost pixels. Holes give no edge.
void add_edges_of_mask(const cv::Mat1f& logits, cv::Mat1f& strengths);

/// Scaled so that the strongest is 1, and with only the pixels that are strongest across their edge.
cv::Mat1f ridges_of(const cv::Mat1f& strengths);

/// Wears shapes down to lines one pixel wide, and breaks none (Guo and Hall 1989).
cv::Mat1b thinned(const cv::Mat1b& marks);

/// A mask's pixels that have one outside it to a side, above or below. The image's own edge is no outline.
cv::Mat1b outline_of(const cv::Mat1b& mask);

}  // namespace editgauge::grading
