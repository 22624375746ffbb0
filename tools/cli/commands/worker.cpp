#include "worker.hpp"

#include "runner/supervisor.hpp"
#include "support/system.hpp"

namespace editgauge::cli {

void WorkerArguments::add_to(CLI::App& command) {
  CLI::Option* folder = add_cache_option(command, cache);
  command.add_flag("--no-cache", no_cache, "Neither read nor keep scores")->excludes(folder);
  add_pipeline_options(command, *this);
}

void WorkerArguments::add_budget_to(CLI::App& command) {
  const auto count = CLI::Range(std::int64_t{0}, INT64_MAX).description("");
  command.add_option("--max-calls", budget.calls, "Stop after so many calls to chat servers")
      ->type_name("N")
      ->check(count)
      ->excludes("--no-cache");
  command.add_option("--max-total-tokens", budget.tokens, "Stop once chat servers have counted so many tokens")
      ->type_name("N")
      ->check(count)
      ->excludes("--no-cache");
}

PipelineSettings WorkerArguments::settings_with_cache() const {
  PipelineSettings all = settings;
  if (!no_cache) all.cache = CacheSettings::from_environment(cache);
  all.meter = std::make_shared<ChatMeter>(budget);
  return all;
}

ExitStatus in_worker(const Config& config, const WorkerArguments& arguments, Watch& watch, Terminal& terminal,
                     const std::function<ExitStatus(Pipeline&)>& work) {
  const PipelineSettings settings = arguments.settings_with_cache();
  const auto guarded = [&] {
    try {
      Pipeline pipeline = watch.while_loading([&] { return Pipeline(config, settings, terminal); });
      return static_cast<int>(work(pipeline));
    } catch (...) {
      terminal.error(describe_current_exception());
      return static_cast<int>(settings.meter->has_refused() ? ExitStatus::incomplete : ExitStatus::could_not_run);
    }
  };
  const auto [status, signal] = supervise(watch, guarded, terminal);
  return static_cast<ExitStatus>(signal == 0 ? status : static_cast<int>(ExitStatus::interrupted) + signal);
}

}  // namespace editgauge::cli
