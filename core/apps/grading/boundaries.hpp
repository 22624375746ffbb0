#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>

#include "grading/truth.hpp"

namespace editgauge::grading {

/// Gives each image its boundary images. For NAME.jpg: NAME.png, NAME_1.png and so on, or all in the folder NAME.
void find_boundaries(TruthSet& set, Reporter& reporter);

/// Its lines, which may be light on dark, or of any colour on light.
cv::Mat1b read_boundaries(const std::filesystem::path& path, cv::Size size);

}  // namespace editgauge::grading
