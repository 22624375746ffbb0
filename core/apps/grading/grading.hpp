#pragma once

#include <filesystem>
#include <span>

#include "grading/settings.hpp"
#include "grading/truth.hpp"
#include "runner/pipeline.hpp"

namespace editgauge::grading {

/// Grades the pipeline's segmenters, writes the folder `out`, and gives its summary. All input is checked before a
/// model loads, and an earlier result in the folder stays until the new one is whole.
Json grade_segmenters(Pipeline& pipeline, std::span<const TruthFiles> data, const Settings& settings,
                      const std::filesystem::path& out, Reporter& reporter);

}  // namespace editgauge::grading
