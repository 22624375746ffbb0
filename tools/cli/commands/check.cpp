#include "check/check.hpp"

#include "support/text.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct CheckArguments : WorkerArguments {
  DatasetArguments dataset;
  bool deep = false;
  bool json = false;
};

ExitStatus execute(const CheckArguments& arguments, Terminal& terminal) {
  DatasetArguments dataset = arguments.dataset;
  dataset.readers = readers_in(arguments.settings.plugin_folders);
  const Findings findings = check({.config = arguments.config,
                                   .overrides = arguments.overrides,
                                   .dataset = dataset,
                                   .pipeline = arguments.settings_with_cache(),
                                   .deep = arguments.deep});
  terminal.print(arguments.json ? to_text(findings.to_json(), 2) + '\n' : findings.to_text());
  return findings.count(Severity::error) > 0 ? ExitStatus::answer_is_no : ExitStatus::done;
}

}  // namespace

Command add_check(CLI::App& app) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App* command = app.add_subcommand("check", "Find every problem before a model loads");
  command->add_option("CONFIG", arguments->config, "A YAML config, or a shipped one's name")->type_name("")->required();
  add_dataset_options(*command, arguments->dataset);
  command->add_flag("--deep", arguments->deep, "Also decode every image, and load and time the models that are here");
  command->add_flag("--json", arguments->json, "Print JSON");
  arguments->add_to(*command);
  command->footer("Example:\n  editgauge check sam-iou --pairs pairs.csv");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
