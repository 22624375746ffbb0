#include <fmt/ranges.h>

#include "commands.hpp"
#include "contract/contract.hpp"
#include "dataset/fields.hpp"
#include "registry/declaration.hpp"
#include "registry/reference.hpp"
#include "results/table.hpp"
#include "support/text.hpp"
#include "to_python.hpp"

namespace editgauge::cli {
namespace {

struct PipesArguments {
  std::string key;
  std::vector<std::filesystem::path> plugin_folders;
  bool json = false;
  bool markdown = false;
  bool verify = false;
  std::string config;
  std::vector<std::string> pair;
};

Json pipe_json(const auto& pipe) {
  Json record = to_json(pipe.declaration);
  record["library"] = pipe.library.string();
  return record;
}

std::map<std::string, std::string> entry_points() {
  return python_host() != nullptr ? python_host()->entry_points() : std::map<std::string, std::string>();
}

Json overview_json(const Registry& registry) {
  Json overview{{"pipes", Json::array()},    {"preparers", Json::array()},     {"readers", Json::array()},
                {"backends", Json::array()}, {"entry_points", entry_points()}, {"problems", registry.problems()}};
  for (const RegisteredPipe& pipe : registry.pipes()) overview["pipes"].push_back(pipe_json(pipe));
  for (const RegisteredPreparer& preparer : registry.preparers()) overview["preparers"].push_back(pipe_json(preparer));
  for (const RegisteredReader& reader : registry.readers()) overview["readers"].push_back(pipe_json(reader));
  for (const RegisteredBackend& backend : registry.backends()) {
    overview["backends"].push_back(
        {{"key", backend.key}, {"interface", backend.interface}, {"library", backend.library.string()}});
  }
  return overview;
}

std::string overview_text(const Registry& registry) {
  Table pipes{{"pipe", "what it does, and its metrics"}};
  for (const RegisteredPipe& pipe : registry.pipes()) {
    std::vector<std::string> metrics(pipe.declaration.metrics.size());
    std::ranges::transform(pipe.declaration.metrics, metrics.begin(), &Metric::name);
    pipes.push_back({pipe.declaration.key, pipe.declaration.help});
    pipes.push_back({"", fmt::format("  {}", fmt::join(metrics, ", "))});
  }
  Table preparers{{"preparer", "what it does"}};
  for (const auto& preparer : declarations_of(registry.preparers())) preparers.push_back({preparer.key, preparer.help});
  Table readers{{"reader", "what it reads"}};
  for (const RegisteredReader& reader : registry.readers())
    readers.push_back({reader.declaration.key, reader.declaration.help});
  Table backends{{"back end", "interface"}};
  for (const RegisteredBackend& backend : registry.backends()) backends.push_back({backend.key, backend.interface});
  Table in_python{{"entry point", "in Python"}};
  for (const auto& [key, name] : entry_points()) in_python.push_back({key, name});
  std::string text;
  for (const Table& table : {pipes, preparers, in_python, readers})
    text += table.size() > 1 ? align(table, "ll") + '\n' : "";
  return text + align(backends, "ll");
}

Config entries_to_verify(const PipesArguments& arguments, const Registry& registry) {
  if (arguments.config.empty()) return config_for_every_metric(registry.pipe(arguments.key).declaration);
  Config config = load_config(arguments.config);
  std::erase_if(config.entries, [&](const EntryConfig& entry) { return entry.pipe_name.text() != arguments.key; });
  if (config.entries.empty()) throw Error("{}: it has no entry with pipe_name: {}", arguments.config, arguments.key);
  return config;
}

std::optional<ImagePair> pair_to_verify_on(const std::vector<std::string>& words) {
  if (words.empty()) return std::nullopt;
  ImagePair pair{.ref = read_image(words.at(0)), .edited = read_image(words.at(1)), .instruction = "Change it."};
  const auto boxes = parse_boxes(words.at(2));
  if (!boxes) throw Error("--pair {}: a box is four numbers, X1,Y1,X2,Y2, such as 10,20,110,220", words.at(2));
  pair.boxes = BoxConvention().read(*boxes, pair.ref.size());
  return pair;
}

ExitStatus verify(const PipesArguments& arguments, const Registry& registry, Terminal& terminal) {
  const std::vector<RuleOutcome> outcomes =
      verify_contract(entries_to_verify(arguments, registry), {.plugin_folders = arguments.plugin_folders},
                      pair_to_verify_on(arguments.pair));
  Table table;
  Json records = Json::array();
  std::size_t breaches = 0;
  for (const auto& [entry, rule, breach] : outcomes) {
    table.push_back({entry, rule, breach.empty() ? "ok" : "FAILED: " + breach});
    records.push_back({{"entry", entry}, {"rule", rule}, {"breach", breach.empty() ? Json() : Json(breach)}});
    breaches += breach.empty() ? 0U : 1U;
  }
  terminal.print(arguments.json ? to_text({{"passed", breaches == 0}, {"checks", records}}, 2) + '\n'
                                : align(table, "lll"));
  terminal.note(fmt::format("{} passed {} of {} checks", arguments.key, outcomes.size() - breaches, outcomes.size()));
  return breaches == 0 ? ExitStatus::done : ExitStatus::answer_is_no;
}

ExitStatus execute(const PipesArguments& arguments, Terminal& terminal) {
  require_python_for_key(arguments.key);
  const Registry registry(arguments.plugin_folders);
  if (arguments.verify) return verify(arguments, registry, terminal);
  if (arguments.key.empty()) {
    const std::string text =
        arguments.markdown ? reference_page(declarations_of(registry.pipes()), declarations_of(registry.preparers()))
                           : overview_text(registry);
    terminal.print(arguments.json ? to_text(overview_json(registry), 2) + '\n' : text);
    for (const std::string& problem : registry.problems()) terminal.error(problem);
    return registry.problems().empty() ? ExitStatus::done : ExitStatus::could_not_run;
  }
  if (registry.has_preparer(arguments.key)) {
    const RegisteredPreparer& preparer = registry.preparer(arguments.key);
    const std::string text =
        arguments.markdown ? reference_page({}, {&preparer.declaration, 1}) : describe(preparer.declaration);
    terminal.print(arguments.json ? to_text(pipe_json(preparer), 2) + '\n' : text);
    return ExitStatus::done;
  }
  for (const RegisteredReader& reader : registry.readers()) {
    if (reader.declaration.key != arguments.key) continue;
    terminal.print(arguments.json ? to_text(pipe_json(reader), 2) + '\n' : describe(reader.declaration));
    return ExitStatus::done;
  }
  const RegisteredPipe& pipe = registry.pipe(arguments.key);
  const std::string text = arguments.markdown ? reference_page({&pipe.declaration, 1}) : describe(pipe.declaration);
  terminal.print(arguments.json ? to_text(pipe_json(pipe), 2) + '\n' : text);
  for (const std::string& problem : registry.problems()) terminal.warn(problem);
  return ExitStatus::done;
}

}  // namespace

Command add_pipes(CLI::App& app) {
  const auto arguments = std::make_shared<PipesArguments>();
  CLI::App* command = app.add_subcommand("pipes", "List the pipes and preparers, or one's metrics and options");
  CLI::Option* key =
      command->add_option("KEY", arguments->key, "The pipe to describe, which may be MODULE:NAME in Python")
          ->type_name("");
  CLI::Option* json = command->add_flag("--json", arguments->json, "Print JSON");
  CLI::Option* verify =
      command->add_flag("--verify", arguments->verify, "Hold the pipe to the contract; at a breach, exit with 1")
          ->needs(key);
  command->add_flag("--markdown", arguments->markdown, "Print a reference page")->excludes(json, verify);
  command->add_option("--config", arguments->config, "Verify the pipe's entries in this config (default: every metric)")
      ->type_name("CONFIG")
      ->check(refuse_empty)
      ->needs(verify);
  command->add_option("--pair", arguments->pair, "Verify on these pictures (default: drawn ones)")
      ->type_name("REF EDITED X1,Y1,X2,Y2")
      ->expected(3)
      ->allow_extra_args(false)
      ->needs(verify);
  add_plugin_option(*command, arguments->plugin_folders);
  command->footer("Example:\n  editgauge pipes sam-pipe");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
