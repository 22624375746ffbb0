#pragma once

#include <editgauge/json.hpp>
#include <span>
#include <string>

#include "grading/graded_model.hpp"

namespace editgauge::grading {

/// One HTML file in the report's style: the tables, the curves, and each segmenter's worst objects.
std::string make_page(const Json& summary, std::span<const GradedModel> models);

}  // namespace editgauge::grading
