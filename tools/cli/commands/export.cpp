#include "commands.hpp"
#include "export/formats.hpp"
#include "results/run_folder.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct ExportArguments {
  std::vector<std::filesystem::path> runs;
  std::string format;
  std::filesystem::path out;
  std::string entry;
  std::filesystem::path rules;
  bool head_tail = false;
};

std::string text_of(const Roster& roster, const ExportArguments& arguments) {
  if (arguments.format != "preferences" && (arguments.head_tail || !arguments.rules.empty()))
    throw Error("--rules and --head-tail are for --format preferences; leave them out");
  if (arguments.format == "coco") return as_coco(roster, arguments.entry);
  if (!arguments.entry.empty()) throw Error("--entry chooses the masks for --format coco; leave it out");
  if (arguments.format == "pairs") return as_pairs(roster);
  if (arguments.format == "geditbench") return as_geditbench(roster);
  if (arguments.format == "gedit-bench") return as_gedit_bench(roster);
  if (arguments.format == "emu-edit") return as_emu_edit(roster);
  if (arguments.format == "parquet") {
    const Readers readers = readers_in({});
    return readers.find("--format parquet", "arrow")->reader->write(as_columns(roster));
  }
  if (arguments.format == "imgedit") return as_imgedit(roster);
  if (arguments.format == "preferences") return as_preferences(roster, arguments.rules, arguments.head_tail);
  if (arguments.format == "pie-bench") return as_pie_bench(roster);
  return arguments.format == "latex" ? as_latex_leaderboard(roster) : as_markdown_leaderboard(roster);
}

ExitStatus execute(const ExportArguments& arguments, Terminal& terminal) {
  require_apart_from_runs(arguments.out, arguments.runs);
  std::vector<StoredRun> runs = read_runs(arguments.runs);
  const Roster roster = (arguments.format == "pairs" || arguments.format == "parquet") && runs.size() == 1
                            ? Roster(runs)
                            : roster_of_editors(runs);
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
  CLI::App* command = app.add_subcommand(
      "export", "Write a run as pairs, as Parquet, in a suite's format, as COCO, or as a leaderboard");
  command->add_option("RUN_DIR", arguments->runs, "A run folder, or several with an editor each")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("--format", arguments->format, "What to write")
      ->type_name("NAME")
      ->required()
      ->check(CLI::IsMember({"pairs", "parquet", "preferences", "geditbench", "gedit-bench", "imgedit", "emu-edit",
                             "pie-bench", "coco", "markdown", "latex"}));
  command->add_option("--out", arguments->out, "The file to write, or - for standard output")
      ->type_name("PATH")
      ->required()
      ->check(refuse_empty);
  command->add_option("--entry", arguments->entry, "For coco: whose masks (default: the first entry that segments)")
      ->type_name("NAME");
  command->add_option("--rules", arguments->rules, "For preferences: GEditBench v2's thresholds for each task")
      ->type_name("FILE")
      ->check(refuse_empty);
  command->add_flag("--head-tail", arguments->head_tail, "For preferences: pair only the best edits with the worst");
  command->footer("Example:\n  editgauge export runs/tonight --format latex --out table.tex");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
