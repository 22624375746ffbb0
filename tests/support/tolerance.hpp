#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

/// How far a result may be from an independent one, by what parts the two. A test with a looser bound says why.
namespace editgauge::test::tolerance {

constexpr double arithmetic = 1e-12;  ///< a few steps in double precision, relative
constexpr double statistics = 1e-10;  ///< special functions and long sums in double precision, relative
constexpr double filters = 1e-5;      ///< image filters in single precision
constexpr double scores = 1e-4;       ///< a network's score in single precision
constexpr double logits = 1e-3;       ///< its raw outputs, which reach into the tens

/// The larger of two differences. std::max would drop a NaN.
inline double worse(double difference, double other) {
  return std::isunordered(difference, other) ? std::numeric_limits<double>::infinity() : std::max(difference, other);
}

}  // namespace editgauge::test::tolerance
