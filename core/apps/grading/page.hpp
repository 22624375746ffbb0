#pragma once

#include <editgauge/json.hpp>
#include <span>
#include <string>

#include "grading/contender.hpp"

namespace editgauge::grading {

/// One HTML file in the report's style: the tables, the curves, and each segmenter's worst objects.
std::string make_page(const Json& summary, std::span<const Contender> contenders);

}  // namespace editgauge::grading
