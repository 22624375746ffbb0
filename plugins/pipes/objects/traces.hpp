#pragma once

#include <editgauge/pipe.hpp>

#include "census.hpp"

// SAM outlines the smudge or the patch of paint that a removal leaves as readily as it did the object. It would then
// match the object, or count as a new one.
namespace editgauge::objects_pipe {

/// Where one side of a match is so faint that it may be only a trace, the other seems lost or gained. It keeps its
/// match until the second look has decided.
void doubt_faint_matches(Census& census, const Request& request);

/// Marks what was lost or gained, but is only a faint trace where the other image has an object.
void mark_traces(Census& census, const Request& request);

}  // namespace editgauge::objects_pipe
