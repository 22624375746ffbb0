#include "runner/run.hpp"

#include "cluster/rank.hpp"
#include "process/profile.hpp"
#include "results/profile_table.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct RunArguments : WorkerArguments {
  DatasetArguments dataset;
  std::filesystem::path out;
  std::string shard;
  bool has_threads = false;
  bool profile = false;
  bool print_folder = false;
  double min_coverage = 0;
  std::size_t limit = SIZE_MAX;
};

/// Also gives the process its own GPU and cores, and the shard its own folder.
std::optional<Shard> take_shard(RunArguments& arguments) {
  if (arguments.shard.empty()) return std::nullopt;
  const Rank rank = arguments.shard == "auto"
                        ? rank_from_environment()
                        : Rank{.shard = Shard::parse(arguments.shard), .threads = available_cores()};
  arguments.settings.local_rank = rank.local_rank;
  if (!arguments.has_threads) arguments.settings.threads = rank.threads;
  arguments.out /= rank.shard.folder_name();
  return rank.shard;
}

ExitStatus execute(RunArguments arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  if (arguments.profile) start_profile();
  const std::optional<Shard> shard = take_shard(arguments);
  const Config config = load_config(arguments.config, arguments.overrides);
  arguments.dataset.readers = readers_in(arguments.settings.plugin_folders);
  Dataset dataset = dataset_to_run(config, arguments.dataset, arguments.limit, terminal);
  Run run(dataset, arguments.out, shard ? std::optional(keep_shard(dataset, *shard)) : std::nullopt);

  const ExitStatus status = in_worker(config, arguments, run.watch(), terminal, [&](Pipeline& pipeline) {
    const Summary summary = run.execute(pipeline, terminal);
    terminal.print(arguments.print_folder ? arguments.out.string() + '\n' : to_table(summary));
    if (arguments.profile) terminal.print("\n" + profile_table(summary.pairs));
    return sum_up(summary, arguments.out, arguments.min_coverage, terminal) ? ExitStatus::done : ExitStatus::incomplete;
  });
  if (status > ExitStatus::interrupted) {
    terminal.warn(fmt::format("interrupted after {} of {} pairs; {}", run.progress().done, run.progress().total,
                              arguments.no_cache ? "with --no-cache, they are not kept" : "the same command resumes"));
  }
  return status;
}

}  // namespace

Command add_run(CLI::App& app) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App* command = app.add_subcommand("run", "Score a set of pairs");
  command->add_option("CONFIG", arguments->config, "A YAML config, or a shipped one's name")->type_name("")->required();
  add_dataset_options(*command, arguments->dataset);
  command->add_option("--out", arguments->out, "The folder to write the results to")
      ->type_name("DIR")
      ->required()
      ->check(refuse_empty);
  command->add_option("--limit", arguments->limit, "Score only the first N pairs")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
  command
      ->add_option("--shard", arguments->shard,
                   "Score a part into DIR/shard-I-of-N. I counts from 0; auto asks Slurm, Open MPI or torchrun")
      ->type_name("I/N")
      ->check(refuse_empty);
  add_coverage_option(*command, arguments->min_coverage);
  command->add_flag("--profile", arguments->profile, "Also print the time of each stage, and the peak memory");
  command->add_flag("--print-folder", arguments->print_folder, "Print the folder that it wrote, in place of the table");
  arguments->add_to(*command);
  arguments->add_budget_to(*command);
  command->footer("Example:\n  editgauge run sam-iou --pairs pairs.jsonl --edited out/step_900 --out runs/tonight");
  return {command, [arguments, command](Terminal& terminal) {
            arguments->has_threads = command->count("--threads") > 0;
            return execute(*arguments, terminal);
          }};
}

}  // namespace editgauge::cli
