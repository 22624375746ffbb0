#pragma once

#include <editgauge/pipe.hpp>
#include <string>

namespace editgauge {

/// Only the letters of ASCII change.
inline std::string in_lower_case(std::string text) {
  for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return text;
}

/// For a pipe that looks only at pictures, so that its cached scores outlast a change of the pairs' text.
inline PipeDeclaration reading_no_text(PipeDeclaration pipe) {
  for (Metric& metric : pipe.metrics) metric.reads.clear();
  return pipe;
}

}  // namespace editgauge
