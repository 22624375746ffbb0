#include "cache/upkeep.hpp"
#include "commands.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct CacheArguments {
  std::string action;
  std::string folder;
  std::optional<std::uint32_t> megabytes;
  bool all = false;
  bool json = false;
};

ExitStatus execute(const CacheArguments& arguments, Terminal& terminal) {
  const CacheSettings settings = CacheSettings::from_environment(arguments.folder);
  Json facts = Json::object();
  if (arguments.action == "prune") {
    const std::uint64_t limit =
        arguments.megabytes ? std::uint64_t{*arguments.megabytes} * 1'000'000 : settings.byte_limit;
    facts = prune_cache(settings, arguments.all ? 0 : limit);
  }
  facts.update(describe_cache(settings));

  Table table;
  for (const auto& fact : facts.items()) table.push_back({fact.key(), plain_text(fact.value())});
  terminal.print(arguments.json ? to_text(facts, 2) + '\n' : align(table, "ll"));
  return ExitStatus::done;
}

}  // namespace

Command add_cache(CLI::App& app) {
  const auto arguments = std::make_shared<CacheArguments>();
  CLI::App* command = app.add_subcommand("cache", "Show the cache of scores, or make it smaller");
  command->add_option("ACTION", arguments->action, "info, or prune to drop what was used longest ago")
      ->type_name("info|prune")
      ->required()
      ->check(CLI::IsMember({"info", "prune"}).description(""));
  add_cache_option(*command, arguments->folder);
  CLI::Option* size =
      command->add_option("--to", arguments->megabytes, "Prune to this size (default: the limit)")->type_name("MB");
  command->add_flag("--all", arguments->all, "Prune everything")->excludes(size);
  command->add_flag("--json", arguments->json, "Print JSON");
  command->footer("Example:\n  editgauge cache prune --to 500");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
