#include <fmt/ranges.h>

#include <editgauge/testing.hpp>

#include "commands.hpp"
#include "process/installation.hpp"
#include "scaffold/scaffold.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct NewPluginArguments {
  std::string name;
  std::string folder;
  bool backend = false;
  bool preparer = false;
  bool python = false;
};

/// As a shell takes it for one word.
std::string shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n'\"\\$`&;|<>()*?[]#~!{}") == std::string::npos) return word;
  return fmt::format("'{}'", fmt::join(split(word, '\''), R"('\'')"));
}

std::string demo_pairs() { return shell_word(installation_folder() / "share/editgauge/configs/demo/pairs.jsonl"); }

ExitStatus write_in_python(const NewPluginArguments& arguments, const std::string& folder, Terminal& terminal) {
  const PluginKind kind = arguments.preparer ? PluginKind::python_preparer : PluginKind::python_pipe;
  const std::string module = module_for(kind, arguments.name);
  write_plugin_project(kind, module, folder);
  terminal.note(fmt::format(R"(Wrote {0}.py to {1}. To check it, and score the demo's pairs with it:
  cd {1}
  editgauge pipes {0}:{2}
  editgauge run config.yaml --out run --pairs {3})",
                            module, shell_word(folder), arguments.preparer ? "bright_part" : "Sharpness --verify",
                            demo_pairs()));
  return ExitStatus::done;
}

ExitStatus execute(const NewPluginArguments& arguments, Terminal& terminal) {
  const std::string folder = arguments.folder.empty() ? arguments.name : arguments.folder;
  if (arguments.python) return write_in_python(arguments, folder, terminal);
  const PluginKind kind = arguments.backend    ? PluginKind::backend
                          : arguments.preparer ? PluginKind::preparer
                                               : PluginKind::pipe;
  const std::string key = key_for(kind, arguments.name, Registry(std::vector{testing::fake_segmenter_folder()}));
  write_plugin_project(kind, key, folder);
  terminal.note(fmt::format(R"(Wrote {0} to {1}. To build it, test it, and score the demo's pairs with it:
  cd {1}
  cmake -B build -DCMAKE_PREFIX_PATH={2} && cmake --build build{3}
  editgauge pipes {4} --plugin-dir build
  editgauge run config.yaml --plugin-dir build --out run --pairs {5})",
                            key, shell_word(folder), shell_word(installation_folder().string()),
                            arguments.backend ? "" : " && ctest --test-dir build",
                            arguments.backend    ? "sam-pipe --config config.yaml --verify"
                            : arguments.preparer ? key
                                                 : key + " --verify",
                            demo_pairs()));
  return ExitStatus::done;
}

}  // namespace

Command add_new_plugin(CLI::App& app) {
  const auto arguments = std::make_shared<NewPluginArguments>();
  CLI::App* command = app.add_subcommand("new-plugin", "Write a working project for a new pipe, preparer or back end");
  command->add_option("NAME", arguments->name, "The pipe will be NAME-pipe")->type_name("")->required();
  command->add_option("DIR", arguments->folder, "The folder to write its files into (default: NAME)")
      ->type_name("")
      ->check(refuse_empty);
  CLI::Option* backend =
      command->add_flag("--backend", arguments->backend, "Write the segmentation back end NAME instead");
  command->add_flag("--preparer", arguments->preparer, "Write the preparer NAME instead")->excludes(backend);
  command->add_flag("--python", arguments->python, "Write it in Python, and not in C++")->excludes(backend);
  command->footer("Example:\n  editgauge new-plugin colour-shift");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
