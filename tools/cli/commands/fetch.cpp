#include "commands.hpp"

namespace editgauge::cli {
namespace {

ExitStatus execute(const PipelineArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  Pipeline pipeline(load_config(arguments.config, arguments.overrides), arguments.settings, terminal);
  const std::vector<std::filesystem::path> weights = pipeline.fetch_models();
  for (const std::filesystem::path& file : weights) terminal.print(file.string() + '\n');
  if (weights.empty()) terminal.note("This config needs no weights");
  return ExitStatus::done;
}

}  // namespace

Command add_fetch(CLI::App& app) {
  const auto arguments = std::make_shared<PipelineArguments>();
  CLI::App* command =
      app.add_subcommand("fetch", "Download a config's models for use offline, and print where they are");
  command->add_option("CONFIG", arguments->config, "A YAML config, or a shipped one's name")->type_name("")->required();
  add_pipeline_options(*command, *arguments);
  command->footer("Example:\n  editgauge fetch sam-iou");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
