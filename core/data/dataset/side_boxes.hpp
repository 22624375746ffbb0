#pragma once

#include "dataset/dataset.hpp"

namespace editgauge {

/// Gives pairs the boxes of `settings.boxes`, in place of their own. Its rows go by key, and by editor where they name
/// one. A COCO file goes by the reference's path.
void add_side_boxes(const DatasetSettings& settings, Dataset& dataset, Reporter& reporter);

}  // namespace editgauge
