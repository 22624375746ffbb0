#include "runner/run.hpp"

#include <fmt/ranges.h>

#include "commands.hpp"
#include "results/profile_table.hpp"
#include "runner/supervisor.hpp"
#include "support/profile.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct RunArguments : PipelineArguments {
  DatasetArguments dataset;
  std::string out;
  std::string cache;
  bool no_cache = false;
  bool profile = false;
  double min_coverage = 0;
  std::size_t limit = SIZE_MAX;
};

/// Warns of what a metric lacks. False if that makes the run incomplete.
bool is_complete(const MetricSummary& metric, double min_coverage, Terminal& terminal) {
  const std::string& name = metric.column.name;
  const Figures& figures = metric.overall;
  if (figures.failed > 0)
    terminal.warn(
        fmt::format("{} failed for {}. The first is {}", name, counted(figures.failed, "pair"), metric.first_failure));
  if (figures.scored == 0) {
    terminal.warn(fmt::format("{} scored no pair; results.jsonl gives each reason", name));
  } else if (figures.coverage() < min_coverage) {
    terminal.warn(
        fmt::format("{} has a coverage of {:.4g}, under --min-coverage {}", name, figures.coverage(), min_coverage));
  }
  return figures.scored > 0 && figures.coverage() >= min_coverage;
}

ExitStatus report(const Summary& summary, const RunArguments& arguments, Terminal& terminal) {
  terminal.print(to_table(summary));
  if (arguments.profile) terminal.print("\n" + profile_table(summary.pairs));
  ExitStatus status = ExitStatus::done;
  for (const MetricSummary& metric : summary.metrics) {
    if (!is_complete(metric, arguments.min_coverage, terminal)) status = ExitStatus::incomplete;
  }
  std::vector<std::string> flags;
  for (const auto& [flag, count] : summary.flags) flags.push_back(fmt::format("{} {}", count, flag));
  if (!flags.empty()) terminal.note(fmt::format("Flags: {}", fmt::join(flags, ", ")));
  terminal.note(
      fmt::format("{} in {:.1f} s, {} from the cache, {} encoded{}. Results are in {}", counted(summary.pairs, "pair"),
                  summary.work.seconds, summary.work.pairs_cached, counted(summary.work.images_encoded, "image"),
                  summary.work.images_embedded > 0 ? fmt::format(" and {} embedded", summary.work.images_embedded) : "",
                  arguments.out));
  return status;
}

ExitStatus execute(RunArguments arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  if (arguments.profile) start_profile();
  if (!arguments.no_cache) arguments.settings.cache = CacheSettings::from_environment(arguments.cache);
  const Config config = load_config(arguments.config, arguments.overrides);
  const DatasetSettings source = dataset_settings(config.dataset, arguments.dataset);
  if (source.path.empty()) throw Error("{}: no pairs are named; give --pairs, or set dataset.path", arguments.config);
  const Dataset dataset = read_dataset(source, terminal);
  survey_boxes(dataset, terminal);
  Run run(dataset, arguments.out, arguments.limit);

  const auto work = [&] {
    try {
      Pipeline pipeline = run.watch().while_loading([&] { return Pipeline(config, arguments.settings, terminal); });
      return static_cast<int>(report(run.execute(pipeline, terminal), arguments, terminal));
    } catch (...) {
      terminal.error(describe_current_exception());
      return static_cast<int>(ExitStatus::could_not_run);
    }
  };
  const Ending ending = supervise(run.watch(), work, terminal);
  if (ending.signal == 0) return static_cast<ExitStatus>(ending.status);
  terminal.warn(fmt::format("interrupted after {} of {} pairs; {}", run.progress().done, run.progress().total,
                            arguments.no_cache ? "with --no-cache, they are not kept" : "the same command resumes"));
  return static_cast<ExitStatus>(static_cast<int>(ExitStatus::interrupted) + ending.signal);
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
      ->add_option("--min-coverage", arguments->min_coverage,
                   "Exit with 3 if a metric scores a smaller share of the pairs")
      ->type_name("SHARE")
      ->check(refuse_all_but_shares);
  CLI::Option* cache = add_cache_option(*command, arguments->cache);
  command->add_flag("--no-cache", arguments->no_cache, "Neither read nor keep scores")->excludes(cache);
  command->add_flag("--profile", arguments->profile, "Also print the time of each stage, and the peak memory");
  add_pipeline_options(*command, *arguments);
  command->footer("Example:\n  editgauge run sam-iou --pairs pairs.jsonl --edited out/step_900 --out runs/tonight");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
