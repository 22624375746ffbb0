#pragma once

#include "image/decode.hpp"
#include "results/pair_result.hpp"
#include "sample/sample.hpp"

namespace editgauge {

/// Raise it when a flag that the gate counts is set by another rule.
constexpr int flags_version = 2;

/// Adds the flags and the shift that a pair's pixels and boxes show. `facts` has the edit's own size.
void note_flags(const Sample& sample, PairFacts& facts);

/// Adds those that tell what decoding did to one of its images.
void note_flags(const DecodedImage& image, PairFacts& facts);

}  // namespace editgauge
