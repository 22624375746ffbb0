#include "grading/precision_curve.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace editgauge::grading {

PrecisionCurve::PrecisionCurve(std::vector<Step> steps) : steps_(std::move(steps)) {
  double best = 0;
  for (Step& step : std::views::reverse(steps_)) step.precision = best = std::max(best, step.precision);
}

double PrecisionCurve::area() const {
  double sum = 0;
  for (double before = 0; const auto& [recall, precision] : steps_)
    sum += (recall - std::exchange(before, recall)) * precision;
  return sum;
}

double PrecisionCurve::at_101_points() const {
  double sum = 0;
  for (int point = 0; point <= 100; ++point) {
    // Multiplied as NumPy's linspace does it: 35 * 0.01 is above 35 / 100, and a recall can be exactly that.
    const auto step = std::ranges::lower_bound(steps_, point * 0.01, {}, &Step::recall);
    if (step != steps_.end()) sum += step->precision;
  }
  return sum / 101;
}

double PrecisionCurve::recall_at(double precision) const {
  const auto past = std::ranges::find_if(steps_, [&](const Step& step) { return step.precision < precision; });
  return past == steps_.begin() ? 0 : std::prev(past)->recall;
}

}  // namespace editgauge::grading
