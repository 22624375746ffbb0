#pragma once

#include <editgauge/pipe.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>

#include "census.hpp"

namespace editgauge::objects_pipe {

/// Looks for each object that seems lost or gained in the other image, in the tile that it was proposed in. Whether a
/// mask passes the gates can turn on a little noise, and SAM's features under it do not.
void look_again(Census& census, const Request& request, double least_presence, const SamSegmentationMixin& segmenter,
                Context& memory);

}  // namespace editgauge::objects_pipe
