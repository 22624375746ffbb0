#pragma once

#include <editgauge/preparer.hpp>

#include "sample/sample.hpp"

namespace editgauge {

/// A member of `prepared` in inputs.jsonl, which is also the form that the cache keeps. A part that is
/// `declared` is there even if it is empty.
Json to_json(const Preparation& preparation, const PreparerDeclaration& declared = {});
Preparation preparation_from(const Json& record);

/// Gives the sample what the preparer of that key found. What the user gave wins.
void apply(const std::string& key, const Json& record, Sample& sample);

}  // namespace editgauge
