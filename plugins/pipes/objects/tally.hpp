#pragma once

#include <editgauge/pipe.hpp>
#include <vector>

#include "census.hpp"

namespace editgauge::objects_pipe {

/// Without their options.
std::vector<Metric> declared_metrics();

/// The request's metric over the objects that lie mostly in its scope, with those as its evidence.
Score tally(const Census& census, const Request& request);

}  // namespace editgauge::objects_pipe
