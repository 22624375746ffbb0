#pragma once

#include "dataset/shards.hpp"

namespace editgauge {

/// This process's place among those that a launcher has started.
struct Rank {
  Shard shard;
  int local_rank = 0;  ///< among those on its machine
  int threads = 1;     ///< its share of the machine's cores
};

/// From torchrun's, Open MPI's or Slurm's variables. Each task of a Slurm array counts as one more group of such
/// ranks. Throws if there are none, or they make no sense.
Rank rank_from_environment();

}  // namespace editgauge
