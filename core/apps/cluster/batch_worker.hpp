#pragma once

#include <filesystem>
#include <memory>

#include "runner/pipeline.hpp"
#include "runner/watch.hpp"

namespace editgauge {

/// Scores one batch after another with the same models, until standard input ends.
///
/// The caller puts packed pairs in FOLDER/batch, and writes a byte to wake the worker. That leaves a run folder in
/// FOLDER/run, removes the batch, and writes a byte. The files are all the state there is, so after a crash a new
/// worker goes on without the caller's knowing.
void work_on_batches(Pipeline& pipeline, const std::shared_ptr<Watch>& watch, const std::filesystem::path& folder,
                     Reporter& reporter);

}  // namespace editgauge
