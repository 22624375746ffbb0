#pragma once

#include <optional>
#include <span>
#include <vector>

#include "statistics/estimate.hpp"

namespace editgauge {

/// Two-sided, against a true mean of zero, for differences and their estimate. It is the t test's, or a bound on the
/// sign-flip test's if that is smaller: to t, one pair that collapses is noise enough to hide a fall in all the others.
double p_value(std::span<const Observation> differences, const Estimate& estimate);

/// Holm's correction: the chance that any true hypothesis gets an adjusted value under x is at most x.
std::vector<double> adjust_for_several(std::span<const double> p_values);

/// How far from zero the true mean must be for a test at this level to see it four times in five.
std::optional<double> detectable_effect(const Estimate& estimate, double level);

}  // namespace editgauge
