#include <sys/prctl.h>

#include <csignal>

#include "cluster/batch_worker.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct BatchArguments : WorkerArguments {
  std::filesystem::path folder;
};

ExitStatus execute(const BatchArguments& arguments, Terminal& terminal) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // Or it would keep a lost actor's GPU until the batch ends.
  terminal.set_quiet(arguments.quiet);
  const auto watch = std::make_shared<Watch>();
  return in_worker(load_config(arguments.config, arguments.overrides), arguments, *watch, terminal,
                   [&](Pipeline& pipeline) {
                     work_on_batches(pipeline, watch, arguments.folder, terminal);
                     return ExitStatus::done;
                   });
}

}  // namespace

Command add_batches(CLI::App& app) {
  const auto arguments = std::make_shared<BatchArguments>();
  CLI::App* command = app.add_subcommand("_batches", "What an actor of editgauge.ray runs; no interface for others");
  command->group("");
  command->add_option("CONFIG", arguments->config)->required();
  command->add_option("--folder", arguments->folder)->required();
  arguments->add_to(*command);
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
