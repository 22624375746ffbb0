#include "config/schema.hpp"

#include "commands.hpp"
#include "support/text.hpp"

namespace editgauge::cli {

Command add_schema(CLI::App& app) {
  const auto folders = std::make_shared<std::vector<std::filesystem::path>>();
  CLI::App* command = app.add_subcommand("schema", "Print the JSON Schema of configs, for an editor to complete them");
  add_plugin_option(*command, *folders);
  command->footer("Example:\n  editgauge schema --plugin-dir build > schema.json");
  return {command, [folders](Terminal& terminal) {
            const Registry registry(*folders);
            terminal.print(to_text(config_schema(registry.declarations()), 1) + '\n');
            for (const std::string& problem : registry.problems()) terminal.warn(problem);
            return ExitStatus::done;
          }};
}

}  // namespace editgauge::cli
