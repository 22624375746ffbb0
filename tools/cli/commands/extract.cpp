#include "extract/extract.hpp"

#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct ExtractArguments {
  std::string config;
  std::vector<std::string> overrides;
  DatasetArguments dataset;
  std::filesystem::path out;
  std::vector<std::filesystem::path> plugin_folders;
};

ExitStatus execute(ExtractArguments arguments, Terminal& terminal) {
  arguments.dataset.readers = readers_in(arguments.plugin_folders);
  DatasetSettings settings =
      dataset_settings(load_config(arguments.config, arguments.overrides).dataset, arguments.dataset);
  if (settings.path.empty()) throw Error("{}: no pairs are named; give --pairs, or set dataset.path", arguments.config);
  settings.editors.clear();
  settings.needs_edits = false;
  return extract(read_dataset(settings, terminal), arguments.out, terminal) ? ExitStatus::done : ExitStatus::incomplete;
}

}  // namespace

Command add_extract(CLI::App& app) {
  const auto arguments = std::make_shared<ExtractArguments>();
  CLI::App* command =
      app.add_subcommand("extract", "Write a suite's sources and instructions, for an editor to work on");
  command->add_option("CONFIG", arguments->config, "A YAML config, or a shipped one's name")->type_name("")->required();
  command->add_option("--pairs", arguments->dataset.pairs, "The suite's file, folder or address on the Hub")
      ->type_name("PATH")
      ->check(refuse_empty);
  command->add_option("--out", arguments->out, "A new folder")->type_name("DIR")->required()->check(refuse_empty);
  command->add_option("--set", arguments->overrides, "Replace a value of the config")
      ->type_name("a.b.c=VALUE")
      ->allow_extra_args(false);
  add_plugin_option(*command, arguments->plugin_folders);
  command->footer(
      "Example:\n  editgauge extract gedit-bench --pairs hf://datasets/stepfun-ai/GEdit-Bench --out to-edit");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
