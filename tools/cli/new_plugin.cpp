#include <fmt/ranges.h>

#include "commands.hpp"
#include "scaffold/scaffold.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct NewPluginArguments {
  std::string name;
  std::string folder;
};

/// As a shell takes it for one word.
std::string shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n'\"\\$`&;|<>()*?[]#~!{}") == std::string::npos) return word;
  return fmt::format("'{}'", fmt::join(split(word, '\''), R"('\'')"));
}

ExitStatus execute(const NewPluginArguments& arguments, Terminal& terminal) {
  const std::string key = pipe_key_for(arguments.name);
  const Registry registry;
  for (const RegisteredPipe& pipe : registry.pipes()) {
    if (pipe.declaration.key == key)
      throw Error("{} already offers {}; choose another name", pipe.library.string(), key);
  }
  const std::string folder = arguments.folder.empty() ? arguments.name : arguments.folder;
  write_plugin_project(key, folder);
  terminal.note(fmt::format(R"(Wrote {0} to {1}. To build it, test it, and score the demo's pairs with it:
  cd {1}
  cmake -B build -DCMAKE_PREFIX_PATH={2} && cmake --build build && ctest --test-dir build
  editgauge pipes {0} --verify --plugin-dir build
  editgauge run config.yaml --plugin-dir build --out run --pairs {3})",
                            key, shell_word(folder), shell_word(installation_folder().string()),
                            shell_word((installation_folder() / "share/editgauge/configs/demo/pairs.jsonl").string())));
  return ExitStatus::done;
}

}  // namespace

Command add_new_plugin(CLI::App& app) {
  const auto arguments = std::make_shared<NewPluginArguments>();
  CLI::App* command = app.add_subcommand("new-plugin", "Write a working project for a new pipe");
  command->add_option("NAME", arguments->name, "The pipe will be NAME-pipe")->type_name("")->required();
  command->add_option("DIR", arguments->folder, "The folder to write its files into (default: NAME)")
      ->type_name("")
      ->check(refuse_empty);
  command->footer("Example:\n  editgauge new-plugin colour-shift");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
