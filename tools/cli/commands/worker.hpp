#pragma once

#include "commands.hpp"
#include "runner/watch.hpp"

namespace editgauge::cli {

/// The arguments of the commands that score behind a supervisor.
struct WorkerArguments : PipelineArguments {
  void add_to(CLI::App& command);
  void add_budget_to(CLI::App& command);
  [[nodiscard]] PipelineSettings settings_with_cache() const;

  std::string cache;
  bool no_cache = false;
  ChatBudget budget;
};

/// Makes the pipeline in a supervised process, and gives it to `work` there.
ExitStatus in_worker(const Config& config, const WorkerArguments& arguments, Watch& watch, Terminal& terminal,
                     const std::function<ExitStatus(Pipeline&)>& work);

}  // namespace editgauge::cli
