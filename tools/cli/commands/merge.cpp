#include "cluster/merge.hpp"

#include "commands.hpp"

namespace editgauge::cli {
namespace {

struct MergeArguments {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path out;
  double min_coverage = 0;
  bool quiet = false;
};

ExitStatus execute(const MergeArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  const Summary summary = merge(arguments.folders, arguments.out, terminal);
  terminal.print(to_table(summary));
  return sum_up(summary, arguments.out, arguments.min_coverage, terminal) ? ExitStatus::done : ExitStatus::incomplete;
}

}  // namespace

Command add_merge(CLI::App& app) {
  const auto arguments = std::make_shared<MergeArguments>();
  CLI::App* command = app.add_subcommand("merge", "Join the shards of a run");
  command->add_option("RUN_DIR", arguments->folders, "The shards' folders, or the one that holds them")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("--out", arguments->out, "The folder to write the run to; it may be the one that holds them")
      ->type_name("DIR")
      ->required()
      ->check(refuse_empty);
  add_coverage_option(*command, arguments->min_coverage);
  command->add_flag("--quiet", arguments->quiet, "Show no progress and no notes; warnings stay");
  command->footer("Example:\n  editgauge merge runs/tonight --out runs/tonight");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
