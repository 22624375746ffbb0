#pragma once

#include <editgauge/preparer.hpp>

#include "sample/sample.hpp"

namespace editgauge {

/// A member of `prepared` in inputs.jsonl, which is also the form that the cache keeps.
Json to_json(const Preparation& preparation);
Preparation preparation_from(const Json& record);

/// Gives the sample what was found. What the user gave wins.
void apply(const Preparation& preparation, Sample& sample);

}  // namespace editgauge
