#include <fmt/ranges.h>

#include "commands.hpp"
#include "registry/declaration.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct PipesArguments {
  std::string key;
  std::vector<std::filesystem::path> plugin_folders;
  bool json = false;
};

Json pipe_json(const RegisteredPipe& pipe) {
  Json record = to_json(pipe.declaration);
  record["library"] = pipe.library.string();
  return record;
}

Json overview_json(const Registry& registry) {
  Json overview{{"pipes", Json::array()}, {"backends", Json::array()}, {"problems", registry.problems()}};
  for (const RegisteredPipe& pipe : registry.pipes()) overview["pipes"].push_back(pipe_json(pipe));
  for (const RegisteredBackend& backend : registry.backends()) {
    overview["backends"].push_back(
        {{"key", backend.key}, {"interface", backend.interface}, {"library", backend.library.string()}});
  }
  return overview;
}

std::string overview_text(const Registry& registry) {
  Table pipes{{"pipe", "metrics", "what it does"}};
  for (const RegisteredPipe& pipe : registry.pipes()) {
    std::vector<std::string> metrics(pipe.declaration.metrics.size());
    std::ranges::transform(pipe.declaration.metrics, metrics.begin(), &Metric::name);
    pipes.push_back({pipe.declaration.key, fmt::format("{}", fmt::join(metrics, ", ")), pipe.declaration.help});
  }
  Table backends{{"back end", "interface"}};
  for (const RegisteredBackend& backend : registry.backends()) backends.push_back({backend.key, backend.interface});
  return align(pipes, "lll") + '\n' + align(backends, "ll");
}

ExitStatus execute(const PipesArguments& arguments, Terminal& terminal) {
  const Registry registry(arguments.plugin_folders);
  if (arguments.key.empty()) {
    terminal.print(arguments.json ? to_text(overview_json(registry), 2) + '\n' : overview_text(registry));
    for (const std::string& problem : registry.problems()) terminal.error(problem);
    return registry.problems().empty() ? ExitStatus::done : ExitStatus::could_not_run;
  }
  const RegisteredPipe& pipe = registry.pipe(arguments.key);
  terminal.print(arguments.json ? to_text(pipe_json(pipe), 2) + '\n' : describe(pipe.declaration));
  for (const std::string& problem : registry.problems()) terminal.warn(problem);
  return ExitStatus::done;
}

}  // namespace

Command add_pipes(CLI::App& app) {
  const auto arguments = std::make_shared<PipesArguments>();
  CLI::App* command = app.add_subcommand("pipes", "List the pipes, or one pipe's metrics and options");
  command->add_option("KEY", arguments->key, "The pipe to describe")->type_name("");
  command->add_flag("--json", arguments->json, "Print JSON");
  add_plugin_option(*command, arguments->plugin_folders);
  command->footer("Example:\n  editgauge pipes sam-pipe");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
