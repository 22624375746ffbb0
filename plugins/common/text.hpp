#pragma once

#include <editgauge/pipe.hpp>

namespace editgauge {

/// For a pipe that looks only at pictures, so that its cached scores outlast a change of the pairs' text.
inline PipeDeclaration reading_no_text(PipeDeclaration pipe) {
  for (Metric& metric : pipe.metrics) metric.reads.clear();
  return pipe;
}

}  // namespace editgauge
