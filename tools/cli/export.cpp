#include "commands.hpp"
#include "export/formats.hpp"
#include "results/run_folder.hpp"

namespace editgauge::cli {
namespace {

struct ExportArguments {
  std::vector<std::filesystem::path> runs;
  std::string format;
  std::filesystem::path out;
  std::string entry;
};

std::string text_of(const Roster& roster, const ExportArguments& arguments) {
  if (arguments.format == "coco") return as_coco(roster, arguments.entry);
  if (!arguments.entry.empty()) throw Error("--entry chooses the masks for --format coco; leave it out");
  if (arguments.format == "pairs") return as_pairs(roster);
  if (arguments.format == "geditbench") return as_geditbench(roster);
  if (arguments.format == "pie-bench") return as_pie_bench(roster);
  return arguments.format == "latex" ? as_latex_leaderboard(roster) : as_markdown_leaderboard(roster);
}

ExitStatus execute(const ExportArguments& arguments, Terminal& terminal) {
  require_apart_from_runs(arguments.out, arguments.runs);
  std::vector<StoredRun> runs = read_runs(arguments.runs);
  for (StoredRun& run : runs) {
    if (arguments.format == "pairs" && runs.size() == 1) break;
    const std::string name = (std::filesystem::absolute(run.folder) / "").lexically_normal().parent_path().filename();
    for (StoredPair& pair : run.pairs) pair.editor = pair.editor.empty() ? name : pair.editor;
  }
  const Roster roster(runs);
  for (const StoredRun& run : runs) {
    if (std::ranges::count(roster.listings, &run, &Listing::run) > 0) continue;
    throw Error("{}: {}", run.folder.string(),
                std::ranges::count(roster.left_out, &run) > 0
                    ? "it was measured differently from the last run; `editgauge compare` says how"
                    : "a later run has all its editors; leave it out, or score it with --edited NAME=WHERE");
  }
  if (arguments.out == "-") {
    terminal.print(text_of(roster, arguments));
  } else {
    write_file(arguments.out, text_of(roster, arguments));
  }
  return ExitStatus::done;
}

}  // namespace

Command add_export(CLI::App& app) {
  const auto arguments = std::make_shared<ExportArguments>();
  CLI::App* command =
      app.add_subcommand("export", "Write a run as pairs, in a suite's format, as COCO, or as a leaderboard");
  command->add_option("RUN_DIR", arguments->runs, "A run folder, or several with an editor each")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("--format", arguments->format, "What to write")
      ->type_name("NAME")
      ->required()
      ->check(CLI::IsMember({"pairs", "geditbench", "pie-bench", "coco", "markdown", "latex"}));
  command->add_option("--out", arguments->out, "The file to write, or - for standard output")
      ->type_name("PATH")
      ->required()
      ->check(refuse_empty);
  command->add_option("--entry", arguments->entry, "For coco: whose masks (default: the first entry that segments)")
      ->type_name("NAME");
  command->footer("Example:\n  editgauge export runs/tonight --format latex --out table.tex");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
