#pragma once

#include "image/decode.hpp"
#include "results/pair_result.hpp"
#include "runner/sample.hpp"

namespace editgauge {

/// Adds the flags and the shift that a pair's pixels and boxes show. `facts` has the edit's own size.
void note_flags(const Sample& sample, PairFacts& facts);

/// Adds those that only its files show.
void note_flags(const DecodedImage& ref, const DecodedImage& edited, PairFacts& facts);

}  // namespace editgauge
