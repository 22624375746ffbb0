#pragma once

#include <vector>

#include "sam_common/mask_decoder.hpp"
#include "sam_common/prompt_encoder.hpp"

namespace editgauge::sam_common {

/// Chooses each prompt's candidates, and brings from the device only what the prompt asks for: their logits, or
/// finished masks of the image's size. `decoded` may have more rows than there are prompts.
std::vector<Segmentation> answers_to(PromptBatch prompts, const DecodedMasks& decoded, cv::Size image,
                                     const Design& design);

}  // namespace editgauge::sam_common
