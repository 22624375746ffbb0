#include "report/report.hpp"

#include "gate_options.hpp"
#include "results/run_folder.hpp"

namespace editgauge::cli {
namespace {

struct ReportArguments : GateArguments {
  std::vector<std::filesystem::path> runs;
  std::filesystem::path baseline;
  std::filesystem::path out;
  std::vector<std::filesystem::path> plugin_folders;
  ReportSettings report;
};

ExitStatus execute(ReportArguments arguments, Terminal& terminal) {
  arguments.report.readers = readers_in(arguments.plugin_folders);
  const CompareSettings settings = arguments.settings();
  std::vector<std::filesystem::path> folders = arguments.runs;
  // A glob may catch the baseline too, and must not have it compared with itself.
  std::ranges::stable_partition(folders, [&](const std::filesystem::path& folder) {
    std::error_code absent;
    return std::filesystem::equivalent(folder, arguments.baseline, absent);
  });
  if (!arguments.baseline.empty()) folders.push_back(arguments.baseline);
  require_apart_from_runs(arguments.out, folders);

  const std::vector<StoredRun> all = read_runs(folders);
  const std::span runs = std::span(all).first(arguments.runs.size());
  std::optional<Comparison> comparison;
  if (!arguments.baseline.empty()) comparison = compare(all.back(), runs.back(), settings);
  write_file(arguments.out, make_report(runs, comparison ? &*comparison : nullptr, arguments.report, terminal));
  terminal.note("The report is " + resolve_path({}, arguments.out.string()).string());
  return ExitStatus::done;
}

}  // namespace

Command add_report(CLI::App& app) {
  const auto arguments = std::make_shared<ReportArguments>();
  CLI::App* command = app.add_subcommand("report", "Write one HTML page about one run or several");
  command->add_option("RUN_DIR", arguments->runs, "Run folders, oldest first")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("--out", arguments->out, "The page to write")
      ->type_name("FILE.html")
      ->required()
      ->check(refuse_empty);
  command->add_option("--title", arguments->report.title, "Its title (default: the last run's name)")
      ->type_name("TEXT");
  command->add_option("--pictures", arguments->report.pictures, "How many pairs to picture at most (default: 200)")
      ->type_name("N")
      ->check(CLI::Range(0, 5000).description(""));
  CLI::Option* baseline = command->add_option("--baseline", arguments->baseline, "A run to compare the last one with")
                              ->type_name("DIR")
                              ->check(refuse_empty);
  for (CLI::Option* option : arguments->add_to(*command)) option->needs(baseline);
  add_plugin_option(*command, arguments->plugin_folders);
  command->footer("Example:\n  editgauge report runs/2026-* --baseline runs/baseline --out report.html");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
