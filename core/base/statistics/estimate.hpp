#pragma once

#include <cstdint>
#include <editgauge/range.hpp>
#include <optional>
#include <span>
#include <string_view>

namespace editgauge {

struct Observation {
  double value = 0;
  std::uint64_t cluster = 0;  ///< observations of one cluster need not be independent
};

/// Edits of one reference are alike, so the hash of its file names their cluster.
std::uint64_t cluster_of(std::string_view reference_sha256);

struct Estimate {
  double mean = 0;
  double median = 0;
  std::size_t clusters = 0;

  // Of the mean. They need two clusters.
  std::optional<Range> ci95;
  double standard_error = 0;
  double degrees_of_freedom = 0;
};

/// The interval is Student's t on Bell and McCaffrey's cluster-robust standard error (CR2) and degrees of freedom,
/// which hold up when clusters are few and of unlike sizes. For clusters of one size, it is the ordinary t interval of
/// their means. It is cut to `range`, as far as the mean lies inside.
std::optional<Estimate> estimate(std::span<const Observation> observations, const Range& range = {});

}  // namespace editgauge
