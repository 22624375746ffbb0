#pragma once

#include <opencv2/core/mat.hpp>

namespace editgauge::tokens {

/// The least cost of moving a mass of 1 that is spread evenly over the rows to one spread evenly over the columns.
/// It is exact; OpenCV's EMD gives up after 500 steps. No cost may be negative.
double least_transport_cost(const cv::Mat1d& costs);

}  // namespace editgauge::tokens
