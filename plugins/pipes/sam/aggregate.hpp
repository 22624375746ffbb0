#pragma once

#include <editgauge/score.hpp>
#include <string_view>
#include <vector>

namespace editgauge::sam {

/// As Score::mean_of, but `rule` may also be `min`, `max`, or `area_weighted` by the reference's masks.
Score aggregate(std::vector<BoxEvidence> boxes, std::string_view rule);

}  // namespace editgauge::sam
