#pragma once

#include <string>

#include "objects/results.hpp"

namespace editgauge::objects {

/// For each observation: the `proposals` that its point's answers became or joined, the ids that those `replace`, and
/// the `fates` of its other answers.
Json outcomes_of(const Record& record, const Results& results);

/// Those of a summary, for people. Empty if there is no observation.
std::string outcomes_table(const Json& summary);

}  // namespace editgauge::objects
