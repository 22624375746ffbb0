#include "config/schema.hpp"

#include "commands.hpp"
#include "registry/reference.hpp"
#include "support/text.hpp"

namespace editgauge::cli {

Command add_schema(CLI::App& app) {
  const auto folders = std::make_shared<std::vector<std::filesystem::path>>();
  CLI::App* command = app.add_subcommand("schema", "Print the JSON Schema of configs, for an editor to complete them");
  add_plugin_option(*command, *folders);
  const CLI::Option* markdown = command->add_flag("--markdown", "Print a reference page of the keys instead");
  command->footer("Example:\n  editgauge schema --plugin-dir build > schema.json");
  return {command, [folders, markdown](Terminal& terminal) {
            const Registry registry(*folders);
            terminal.print(*markdown ? config_reference_page()
                                     : to_text(config_schema(declarations_of(registry.pipes()),
                                                             declarations_of(registry.preparers())),
                                               1) +
                                           '\n');
            for (const std::string& problem : registry.problems()) terminal.warn(problem);
            return ExitStatus::done;
          }};
}

}  // namespace editgauge::cli
