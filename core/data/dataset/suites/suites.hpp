#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <optional>

#include "dataset/dataset.hpp"
#include "support/text_file.hpp"

namespace editgauge {

/// If `path` is a folder that holds a suite's file under its usual name.
std::optional<std::filesystem::path> suite_file_in(const std::filesystem::path& path, PairsFormat format);

/// If `text`, which is that of `dataset.file`, is a suite's or is declared to be, fills in the pairs and their folder.
bool read_suite(const DatasetSettings& settings, TextReader& text, Dataset& dataset, Reporter& reporter);

}  // namespace editgauge
