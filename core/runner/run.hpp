#pragma once

#include <filesystem>

#include "dataset/pair.hpp"
#include "results/summary.hpp"
#include "runner/pipeline.hpp"
#include "support/reporter.hpp"

namespace editgauge {

/// Scores every pair and writes the run folder. It throws only if the folder or a model cannot be used.
Summary run(Pipeline& pipeline, const Dataset& dataset, const std::filesystem::path& folder, Reporter& reporter);

}  // namespace editgauge
