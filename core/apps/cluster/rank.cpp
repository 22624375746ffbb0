#include "cluster/rank.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <thread>

#include "support/cores.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

struct Launcher {
  const char* rank;
  const char* ranks;
  const char* local_rank;
  const char* local_ranks;  ///< null if it gives each rank cores of its own
  bool may_bind;            ///< it may have done that
};

/// From the innermost: torchrun and mpirun run inside Slurm's jobs, and their ranks inherit its variables.
constexpr std::array<Launcher, 4> launchers{{
    {"RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE", false},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", true},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", nullptr, true},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID", nullptr, true},
}};

std::optional<int> number_in(const char* variable) {
  const auto text = variable != nullptr ? environment_variable(variable) : std::nullopt;
  if (!text) return std::nullopt;
  if (const int number = parse_number<int>(*text).value_or(-1); number >= 0) return number;
  throw Error("--shard auto: {} is '{}', which is no count; give --shard I/N", variable, *text);
}

Shard checked_shard(int index, int count, const char* index_name, const char* count_name) {
  if (index >= 0 && index < count) return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
  throw Error("--shard auto: by {} and {}, this is number {} of {}, counting from 0; give --shard I/N", index_name,
              count_name, index, count);
}

std::optional<Rank> launched_rank() {
  for (const Launcher& launcher : launchers) {
    if (!environment_variable(launcher.rank) || !environment_variable(launcher.ranks)) continue;
    const int cores = available_cores();
    const int shared = launcher.may_bind ? static_cast<int>(std::thread::hardware_concurrency()) : cores;
    const int neighbours = std::max(number_in(launcher.local_ranks).value_or(1), 1);
    return Rank{checked_shard(*number_in(launcher.rank), *number_in(launcher.ranks), launcher.rank, launcher.ranks),
                number_in(launcher.local_rank).value_or(0), std::clamp(shared / neighbours, 1, cores)};
  }
  return std::nullopt;
}

std::optional<Shard> array_task() {
  const auto task = number_in("SLURM_ARRAY_TASK_ID");
  if (!task) return std::nullopt;
  const int count = number_in("SLURM_ARRAY_TASK_COUNT").value_or(0);
  const int first = number_in("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int step = std::max(number_in("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const auto last = number_in("SLURM_ARRAY_TASK_MAX");
  if ((*task - first) % step != 0 || (last && (*last - first) / step + 1 != count)) {
    throw Error("--shard auto: the Slurm array has gaps; use one such as --array=0-7, or give --shard {}/N", *task);
  }
  return checked_shard((*task - first) / step, count, "SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT");
}

}  // namespace

Rank rank_from_environment() {
  const std::optional<Rank> launched = launched_rank();
  const std::optional<Shard> task = array_task();
  if (!launched && !task) {
    throw Error(
        "--shard auto: none of Slurm's, Open MPI's or torchrun's variables is set; start it with srun, mpirun or "
        "torchrun, or give --shard I/N");
  }
  Rank rank = launched.value_or(Rank{.threads = available_cores()});
  if (task) {
    const std::size_t ranks = rank.shard.count;
    rank.shard = {task->index * ranks + rank.shard.index, task->count * ranks};
  }
  rank.shard = Shard::parse(fmt::format("{}/{}", rank.shard.index, rank.shard.count));
  return rank;
}

}  // namespace editgauge
