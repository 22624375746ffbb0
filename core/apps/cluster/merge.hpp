#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <vector>

#include "results/summary.hpp"

namespace editgauge {

/// Joins the shards of one run into an ordinary run folder. Each of `folders` is a shard, or holds some. Throws, with
/// `out` as it was, unless every shard is there once and all were scored alike.
Summary merge(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& out, Reporter& reporter);

}  // namespace editgauge
