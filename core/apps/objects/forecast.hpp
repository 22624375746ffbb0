#pragma once

#include <string>

#include "search/plan.hpp"

namespace editgauge::objects {

/// What `objects plan` has to say. The time is reckoned from the name in `model_path`, since no weights are read.
Json forecast(const Plan& plan, const Search& search, const std::string& model_path);

/// That, for people.
std::string forecast_text(const Json& forecast);

}  // namespace editgauge::objects
