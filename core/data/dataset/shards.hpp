#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/dataset.hpp"

namespace editgauge {

/// Number `index` of `count`, from 0.
struct Shard {
  /// From "I/N". Throws for anything else.
  static Shard parse(std::string_view text);
  static std::optional<Shard> of_folder(std::string_view name);

  [[nodiscard]] std::string folder_name() const;

  std::size_t index = 0;
  std::size_t count = 1;
};

/// What a shard's summary says of the run that it is a part of.
struct ShardOfRun : Shard {
  std::size_t pairs_in_run = 0;
  std::string pairs_sha256;  ///< of their rows
};

/// The places of each shard's pairs, in order. The edits of a reference stay together, unless they are many and more
/// than a shard's share. It reads no file, so that every machine deals alike.
std::vector<std::vector<std::size_t>> deal(const Dataset& dataset, std::size_t shards);

/// Drops the pairs of the other shards.
ShardOfRun keep_shard(Dataset& dataset, Shard shard);

}  // namespace editgauge
