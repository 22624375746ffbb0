#pragma once

#include <string>

#include "search/plan.hpp"

namespace editgauge::objects {

/// What `objects plan` has to say.
Json forecast(const Plan& plan, const Search& search);

/// That, for people.
std::string forecast_text(const Json& forecast);

}  // namespace editgauge::objects
