#include "runner/run.hpp"

#include "commands.hpp"
#include "dataset/dataset.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct RunArguments : PipelineArguments {
  std::string pairs;
  std::string out;
  std::size_t limit = std::numeric_limits<std::size_t>::max();
};

ExitStatus report(const Summary& summary, const std::string& folder, Terminal& terminal) {
  terminal.print(to_table(summary));
  ExitStatus status = ExitStatus::done;
  for (const MetricSummary& metric : summary.metrics) {
    if (metric.overall.failed > 0) {
      terminal.warn(fmt::format("{} failed for {}. The first is {}", metric.column.name,
                                counted(metric.overall.failed, "pair"), metric.first_failure));
    }
    if (metric.overall.scored == 0) {
      terminal.warn(fmt::format("{} scored no pair; results.jsonl gives each reason", metric.column.name));
      status = ExitStatus::incomplete;
    }
  }
  terminal.note(fmt::format("{} in {:.1f} s, {} encoded. Results are in {}", counted(summary.pairs, "pair"),
                            summary.work.seconds, counted(summary.work.images_encoded, "image"), folder));
  return status;
}

ExitStatus execute(const RunArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  const Config config = load_config(arguments.config, arguments.overrides);
  Pipeline pipeline(config, arguments.settings, terminal);

  const std::filesystem::path pairs =
      arguments.pairs.empty() ? config.pairs.value_or("") : std::filesystem::path(arguments.pairs);
  if (pairs.empty()) throw Error("{}: no pairs are named; give --pairs, or set dataset.path", arguments.config);
  Dataset dataset = read_dataset(pairs, terminal);
  dataset.pairs.resize(std::min(dataset.pairs.size(), arguments.limit));
  return report(run(pipeline, dataset, arguments.out, terminal), arguments.out, terminal);
}

}  // namespace

Command add_run(CLI::App& app) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App* command = app.add_subcommand("run", "Score a set of pairs");
  command->add_option("CONFIG", arguments->config, "The YAML config")->type_name("")->required();
  // An unset shell variable must not fall back to the config's pairs.
  const auto not_empty = [](const std::string& path) { return path.empty() ? "it is empty" : ""; };
  command->add_option("--pairs", arguments->pairs, "JSON Lines of pairs (default: the config's dataset.path)")
      ->type_name("PATH")
      ->check(not_empty);
  command->add_option("--out", arguments->out, "The folder to write the results to")
      ->type_name("DIR")
      ->required()
      ->check(not_empty);
  command->add_option("--limit", arguments->limit, "Score only the first N pairs")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
  add_pipeline_options(*command, *arguments);
  command->footer("Example:\n  editgauge run configs/sam-iou.yaml --pairs pairs.jsonl --out runs/tonight");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
