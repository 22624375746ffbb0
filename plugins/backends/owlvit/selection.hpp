#pragma once

#include <editgauge/detector.hpp>

namespace editgauge::owlvit {

/// From each patch's box and its logit for one phrase, to one box for each object.
std::vector<ScoredBox> select_boxes(std::span<const Box> boxes, std::span<const double> logits, float least_score);

}  // namespace editgauge::owlvit
