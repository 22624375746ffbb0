#include "commands.hpp"

namespace editgauge::cli {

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
}

}  // namespace editgauge::cli
