#pragma once

#include <editgauge/json.hpp>

#include "cache/store.hpp"

namespace editgauge {

/// This machine's `file`, its `records` and `bytes`, the `byte_limit`, and the `other_files` in the folder.
Json describe_cache(const CacheSettings& settings);

/// Drops the least recently used records down to `bytes`, and removes other machines' and other formats' files that
/// have not changed for 30 days; with 0 bytes, all of them. Gives `records_dropped` and `files_removed`.
Json prune_cache(const CacheSettings& settings, std::uint64_t bytes);

}  // namespace editgauge
