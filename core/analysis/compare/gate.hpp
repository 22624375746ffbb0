#pragma once

#include <string>
#include <vector>

#include "compare/comparison.hpp"

namespace editgauge {

/// Every condition that the new run must meet, whether it does or not.
std::vector<GateCheck> gate_checks(const Comparison& comparison, const CompareSettings& settings);

/// "missing", or the kind of the pair's null.
std::string why_lost(const Movement& lost, const MetricComparison& metric);

/// How many of a metric's lost pairs have each such cause.
std::map<std::string, std::size_t> losses_by_cause(const MetricComparison& metric);

}  // namespace editgauge
