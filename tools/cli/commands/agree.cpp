#include "agreement/agreement.hpp"
#include "commands.hpp"
#include "report/report.hpp"
#include "results/run_folder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct AgreeArguments {
  std::vector<std::filesystem::path> runs;
  std::filesystem::path ratings;
  std::vector<std::string> scales;
  bool json = false;
  std::filesystem::path out;
  std::vector<std::filesystem::path> plugin_folders;
};

ExitStatus execute(const AgreeArguments& arguments, Terminal& terminal) {
  if (!arguments.out.empty()) require_apart_from_runs(arguments.out, arguments.runs);
  if (std::error_code absent; std::filesystem::equivalent(arguments.out, arguments.ratings, absent))
    throw Error("{}: the page would overwrite the ratings; choose another --out", arguments.out.string());
  std::vector<StoredRun> runs = read_runs(arguments.runs);
  const Roster roster = runs.size() > 1 ? roster_of_editors(runs) : Roster(runs);
  const Study study(roster.columns, read_opinions(arguments.ratings, arguments.scales, roster, terminal));
  terminal.print(arguments.json ? to_text(as_json(study), 2) + '\n' : as_text(study));
  if (arguments.out.empty()) return ExitStatus::done;
  write_file(arguments.out,
             make_report(runs, nullptr, {.readers = readers_in(arguments.plugin_folders), .study = &study}, terminal));
  terminal.note("The report is " + resolve_path({}, arguments.out.string()).string());
  return ExitStatus::done;
}

}  // namespace

Command add_agree(CLI::App& app) {
  const auto arguments = std::make_shared<AgreeArguments>();
  CLI::App* command = app.add_subcommand("agree", "Measure how well each metric of a run agrees with people");
  command->add_option("RUN_DIR", arguments->runs, "A run folder, or one for each editor")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("--ratings,--votes", arguments->ratings, "A table of people's ratings, or of their votes")
      ->type_name("FILE")
      ->required()
      ->check(refuse_empty);
  command->add_option("--scale", arguments->scales, "A column of ratings to use (default: each one of numbers)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command->add_flag("--json", arguments->json, "Print the figures as JSON");
  command->add_option("--out", arguments->out, "Also write the report, with charts and the worst disagreements")
      ->type_name("FILE.html")
      ->check(refuse_empty);
  add_plugin_option(*command, arguments->plugin_folders);
  command->footer("Example:\n  editgauge agree runs/tonight --ratings ratings.csv --out agreement.html");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
