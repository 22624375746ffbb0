#include <map>

#include "commands.hpp"
#include "config/shipped.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

const std::map<std::string, std::string_view> scripts{{
                                                          "bash",
#include "editgauge.bash.inc"
                                                      },
                                                      {
                                                          "fish",
#include "editgauge.fish.inc"
                                                      },
                                                      {
                                                          "zsh",
#include "editgauge.zsh.inc"
                                                      }};

/// Where a command line has got to.
struct Place {
  const CLI::App* command;
  const CLI::Option* value_of = nullptr;  ///< the option or positional argument that the next word is for
};

Place place_after(const CLI::App& app, std::span<const std::string> words) {
  Place place{&app};
  std::size_t positionals = 0;
  for (const std::string& word : words) {
    if (word.empty() || std::exchange(place.value_of, nullptr) != nullptr) continue;
    const auto inner = place.command->get_subcommands([&](const CLI::App* other) { return other->get_name() == word; });
    if (!inner.empty()) {
      place.command = inner.front();
    } else if (!word.starts_with('-')) {
      ++positionals;
    } else if (const CLI::Option* option = place.command->get_option_no_throw(word);
               option != nullptr && option->get_expected_max() > 0) {
      place.value_of = option;
    }
  }
  const auto arguments = place.command->get_options([](const CLI::Option* option) { return option->get_positional(); });
  if (place.value_of == nullptr && positionals < arguments.size()) place.value_of = arguments[positionals];
  return place;
}

struct Candidates {
  std::vector<std::string> words;
  bool or_a_file = false;
};

Candidates candidates_at(const Place& place, std::string_view begun) {
  Candidates found;
  if (begun.starts_with('-')) {
    for (const CLI::Option* option : place.command->get_options()) found.words.push_back(option->get_name());
  } else if (place.value_of == nullptr) {
    for (const CLI::App* inner : place.command->get_subcommands({})) {
      if (!inner->get_group().empty()) found.words.push_back(inner->get_name());
    }
    found.or_a_file = found.words.empty();
  } else if (const std::string type = place.value_of->get_type_name(); type.find('|') != std::string::npos) {
    found.words = split(type, '|');
  } else if (place.value_of->get_name() == "KEY") {
    for (const PipeDeclaration& pipe : declarations_of(Registry().pipes())) found.words.push_back(pipe.key);
  } else {
    if (place.value_of->get_name() == "CONFIG" || type == "CONFIG") found.words = shipped_config_names();
    found.or_a_file = true;
  }
  std::erase_if(found.words, [&](const std::string& word) { return word.empty() || !word.starts_with(begun); });
  return found;
}

/// Prints what the line's last word may become. The scripts also offer files if the answer is "no".
ExitStatus complete(const CLI::App& app, const std::string& line, Terminal& terminal) {
  const std::vector<std::string> words = split(line.substr(std::min(line.find_first_not_of(' '), line.size())), ' ');
  if (words.size() < 2) return ExitStatus::done;
  const Place place = place_after(app, std::span(words).subspan(1, words.size() - 2));
  const Candidates found = candidates_at(place, words.back());
  for (const std::string& word : found.words) terminal.print(word + '\n');
  return found.or_a_file ? ExitStatus::answer_is_no : ExitStatus::done;
}

}  // namespace

Command add_completion(CLI::App& app) {
  const auto shell = std::make_shared<std::string>();
  const auto line = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("completion", "Print the script that lets a shell complete these commands");
  command->add_option("SHELL", *shell, "The shell")->type_name("bash|fish|zsh");
  command->add_option("--line", *line)->group("");
  command->footer("Example:\n  source <(editgauge completion bash)");
  return {command, [&app, shell, line](Terminal& terminal) {
            if (!line->empty()) return complete(app, *line, terminal);
            if (!scripts.contains(*shell)) throw Error("completion takes a shell: bash, zsh or fish");
            terminal.print(scripts.at(*shell));
            return ExitStatus::done;
          }};
}

}  // namespace editgauge::cli
