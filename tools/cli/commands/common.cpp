#include "commands.hpp"
#include "support/text.hpp"
#include "to_python.hpp"

namespace editgauge::cli {

std::string refuse_empty(const std::string& value) { return value.empty() ? "it is empty" : ""; }

std::string refuse_all_but_shares(const std::string& value) {
  const double share = parse_number<double>(value).value_or(-1);
  return share >= 0 && share <= 1 ? "" : fmt::format("'{}' is not a share from 0 to 1, such as 0.05", value);
}

void add_dataset_options(CLI::App& command, DatasetArguments& arguments) {
  command
      .add_option("--pairs", arguments.pairs,
                  "A pairs file, a suite's, or a folder (default: the config's dataset.path)")
      ->type_name("PATH")
      ->check(refuse_empty);
  command
      .add_option("--edited", arguments.edited,
                  "An editor's results: a folder, or a template such as out/{task}/{key}.png")
      ->type_name("[NAME=]WHERE")
      ->allow_extra_args(false);
  command.add_option("--boxes", arguments.boxes, "Boxes for the pairs: JSON Lines of key and coords, or a COCO file")
      ->type_name("FILE")
      ->check(refuse_empty);
}

CLI::Option* add_cache_option(CLI::App& command, std::string& folder) {
  return command.add_option("--cache", folder, "The cache's folder (default: ~/.cache/editgauge/scores)")
      ->type_name("DIR")
      ->check(refuse_empty);
}

void add_coverage_option(CLI::App& command, double& share) {
  command.add_option("--min-coverage", share, "Exit with 3 if a metric scores a smaller share of the pairs")
      ->type_name("SHARE")
      ->check(refuse_all_but_shares);
}

void add_plugin_option(CLI::App& command, std::vector<std::filesystem::path>& folders) {
  command.add_option("--plugin-dir", folders, "Also load the plugins in this folder")
      ->type_name("DIR")
      ->allow_extra_args(false);
}

void add_pipeline_options(CLI::App& command, PipelineArguments& arguments) {
  command.add_option("--set", arguments.overrides, "Replace a value of the config")
      ->type_name("a.b.c=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", arguments.settings.threads, "Threads to use (default: every core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  add_plugin_option(command, arguments.settings.plugin_folders);
  command.add_flag("--quiet", arguments.quiet, "Show no progress and no notes; warnings stay");
  command.callback([&arguments] { require_python_for_config(arguments.config, arguments.overrides); });
}

}  // namespace editgauge::cli
