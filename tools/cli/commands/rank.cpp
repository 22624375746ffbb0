#include "matches/matches.hpp"
#include "report/ranking_files.hpp"
#include "runner/run.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "to_python.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct RankArguments : WorkerArguments {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> votes;
  std::string metric;
  DatasetArguments dataset;
  std::filesystem::path out;
  bool one_order = false;
  double tie_margin = 0;
  std::size_t rounds = EloSettings().rounds;
  std::string weights = "balanced";
};

/// People keep their own votes under that name too.
void require_votes_replaceable(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "votes.jsonl";
  const std::filesystem::path ranking = folder / "ranking.json";
  if (is_present(file) &&
      (!is_present(ranking) || read_file(ranking).find(sha256(InputFile(file))) == std::string::npos))
    throw Error("{}: the ranking would overwrite these votes; move them, or choose another --out", file.string());
}

ExitStatus publish(std::span<const Vote> votes, Json source, const RankArguments& arguments, Terminal& terminal) {
  const std::string lines = arguments.votes.empty() ? as_json_lines(votes) : "";
  if (!lines.empty()) source["votes_sha256"] = sha256(lines);
  terminal.print(
      write_ranking(votes, {arguments.rounds, arguments.weights == "balanced"}, source, arguments.out, terminal));
  if (!lines.empty()) write_file(arguments.out / "votes.jsonl", lines);
  terminal.note("The chart is in " + (arguments.out / "ranking.html").string());
  return ExitStatus::done;
}

ExitStatus rank_votes(const RankArguments& arguments, Terminal& terminal) {
  std::vector<Vote> votes;
  const std::vector<std::string> names = short_names(arguments.votes);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::error_code absent;
        std::filesystem::equivalent(arguments.votes[i], arguments.out / "ranking.csv", absent) ||
        std::filesystem::equivalent(arguments.votes[i], arguments.out / "ranking.json", absent))
      throw Error("{}: the ranking would overwrite it; choose another --out", arguments.votes[i].string());
    const std::string dimension = std::filesystem::path(names[i]).replace_extension();
    std::ranges::move(read_votes(arguments.votes[i], dimension, terminal), std::back_inserter(votes));
  }
  return publish(votes, {{"votes", names}}, arguments, terminal);
}

ExitStatus rank_runs(const RankArguments& arguments, Terminal& terminal) {
  std::vector<StoredRun> runs = read_runs(arguments.inputs);
  const std::vector<Vote> votes = votes_by_metric(roster_of_editors(runs), arguments.metric, arguments.tie_margin);
  const Json fingerprint{{arguments.metric, runs.back().summary.at("fingerprint").at(arguments.metric)}};
  return publish(votes, {{"tie_margin", arguments.tie_margin}, {"fingerprint", fingerprint}}, arguments, terminal);
}

ExitStatus rank_by_judge(RankArguments arguments, Terminal& terminal) {
  if (arguments.inputs.size() > 1 || is_present(arguments.inputs.front() / "summary.json"))
    throw Error("give one config, or give --metric to rank runs; see `editgauge rank --help`");
  require_python_for_config(arguments.inputs.front(), arguments.overrides);
  const Config config = config_for_matches(load_config(arguments.inputs.front(), arguments.overrides),
                                           Registry(arguments.settings.plugin_folders), terminal);
  arguments.dataset.readers = readers_in(arguments.settings.plugin_folders);
  const Matches matches(dataset_to_run(config, arguments.dataset, SIZE_MAX, terminal), !arguments.one_order, terminal);

  terminal.note(fmt::format("The matches take {}, less those that are cached",
                            counted(matches.dataset().pairs.size() * config.entries.size(), "call")));

  const std::filesystem::path folder = arguments.out / "matches";
  Run run(matches.dataset(), folder, std::nullopt);
  const ExitStatus status = in_worker(config, arguments, run.watch(), terminal, [&](Pipeline& pipeline) {
    sum_up(run.execute(pipeline, terminal), folder, 0, terminal);
    return ExitStatus::done;
  });
  if (status > ExitStatus::interrupted) terminal.warn("interrupted; the same command resumes");
  if (status != ExitStatus::done) return status;

  const StoredRun played = read_run(folder);
  const std::vector<Vote> votes = matches.votes(played, terminal);
  if (votes.empty()) {
    terminal.warn(
        fmt::format("there is no vote, so no new ranking; {} gives each reason", (folder / "results.jsonl").string()));
    return ExitStatus::incomplete;
  }
  publish(votes, {{"both_orders", !arguments.one_order}, {"fingerprint", played.summary.at("fingerprint")}}, arguments,
          terminal);
  const auto has_votes = [&](const Column& column) {
    return std::ranges::count(votes, column.name, &Vote::dimension) > 0;
  };
  return std::ranges::all_of(played.columns, has_votes) ? ExitStatus::done : ExitStatus::incomplete;
}

ExitStatus execute(const RankArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  if (!arguments.votes.empty()) return rank_votes(arguments, terminal);
  if (arguments.inputs.empty())
    throw Error("give a config, runs with --metric, or --votes; see `editgauge rank --help`");
  require_votes_replaceable(arguments.out);
  return arguments.metric.empty() ? rank_by_judge(arguments, terminal) : rank_runs(arguments, terminal);
}

}  // namespace

Command add_rank(CLI::App& app) {
  const auto arguments = std::make_shared<RankArguments>();
  CLI::App* command = app.add_subcommand("rank", "Rank editors by Elo, from a judge, from votes or from a metric");
  CLI::Option* inputs =
      command->add_option("INPUT", arguments->inputs, "A config with a judge; or with --metric, run folders")
          ->type_name("");
  add_dataset_options(*command, arguments->dataset);
  CLI::Option* one_order =
      command->add_flag("--one-order", arguments->one_order, "Judge each match once, as GEditBench v2 does");
  CLI::Option* metric = command->add_option("--metric", arguments->metric, "The entry whose better score wins")
                            ->type_name("NAME")
                            ->check(refuse_empty);
  command->add_option("--tie-margin", arguments->tie_margin, "Scores that differ by no more are a tie")
      ->type_name("X")
      ->check(CLI::Range(0.0, 1e300).description(""))
      ->needs(metric);
  CLI::Option* votes =
      command
          ->add_option("--votes", arguments->votes, "A table of key, a, b and winner; each further one is a dimension")
          ->type_name("FILE")
          ->excludes(inputs, metric);
  for (CLI::Option* without_judge : {metric, votes})
    without_judge->excludes(one_order)->excludes("--pairs")->excludes("--edited");
  command->add_option("--out", arguments->out, "The folder to write the ranking to")
      ->type_name("DIR")
      ->required()
      ->check(refuse_empty);
  command->add_option("--rounds", arguments->rounds, "Resamplings for the intervals (default: 1000)")
      ->type_name("N")
      ->check(CLI::Range(0, 100'000).description(""));
  command->add_option("--weights", arguments->weights, "Weigh the dimensions alike, or by their numbers of votes")
      ->type_name("HOW")
      ->check(CLI::IsMember({"balanced", "by-votes"}));
  arguments->add_to(*command);
  arguments->add_budget_to(*command);
  command->footer(
      "Example:\n  editgauge rank judge.yaml --pairs pairs.jsonl --edited old=out/v1 --edited new=out/v2 --out "
      "ranking");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
