#pragma once

#include <cstdint>
#include <editgauge/options.hpp>
#include <optional>
#include <span>

namespace editgauge {

struct Observation {
  double value = 0;
  std::uint64_t cluster = 0;  ///< observations of one cluster need not be independent
};

struct Estimate {
  double mean = 0;
  double median = 0;
  std::optional<Range> ci95;  ///< of the mean; needs two clusters
};

/// The interval is Student's t on the cluster-robust standard error (CR1), with one degree of freedom fewer than
/// there are clusters. If every observation is its own cluster, that is the ordinary t interval.
std::optional<Estimate> estimate(std::span<const Observation> observations);

}  // namespace editgauge
