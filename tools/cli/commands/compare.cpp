#include "compare/formats.hpp"
#include "gate_options.hpp"
#include "results/run_folder.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct CompareArguments : GateArguments {
  std::filesystem::path baseline;
  std::filesystem::path run;
  std::string junit;
  std::string markdown;
  bool json = false;
};

void write_files(const CompareArguments& arguments, std::string_view junit, std::string_view markdown) {
  if (!arguments.junit.empty()) write_file(arguments.junit, junit);
  if (!arguments.markdown.empty()) write_file(arguments.markdown, markdown);
}

ExitStatus execute(const CompareArguments& arguments, Terminal& terminal) {
  const std::vector folders{arguments.baseline, arguments.run};
  for (const std::string& output : {arguments.junit, arguments.markdown}) require_apart_from_runs(output, folders);
  std::vector<StoredRun> runs;
  Comparison comparison;
  try {
    const CompareSettings settings = arguments.settings();
    runs = read_runs(folders);
    comparison = compare(runs.front(), runs.back(), settings);
  } catch (const Error& refusal) {
    write_files(arguments, refusal_as_junit(refusal.what()), refusal_as_markdown(refusal.what()));
    throw;
  }
  terminal.print(arguments.json ? to_text(to_json(comparison), 2) + '\n' : to_terminal_text(comparison));
  write_files(arguments, to_junit(comparison), to_markdown(comparison));
  if (comparison.is_undecided()) return ExitStatus::incomplete;
  return comparison.passed() ? ExitStatus::done : ExitStatus::answer_is_no;
}

}  // namespace

Command add_compare(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App* command = app.add_subcommand(
      "compare", "Tell whether a run is worse than a baseline; if so, exit with 1, and with 3 if it cannot tell");
  command->add_option("BASELINE", arguments->baseline, "The baseline's run folder")
      ->type_name("")
      ->required()
      ->check(refuse_empty);
  command->add_option("NEW", arguments->run, "The new run's folder")->type_name("")->required()->check(refuse_empty);
  arguments->add_to(*command);
  command->add_flag("--json", arguments->json, "Print JSON");
  command->add_option("--junit", arguments->junit, "Also write JUnit XML")->type_name("FILE")->check(refuse_empty);
  command->add_option("--markdown", arguments->markdown, "Also write Markdown, for a pull request")
      ->type_name("FILE")
      ->check(refuse_empty);
  command->footer(
      "Example:\n  editgauge compare runs/baseline runs/tonight --min-effect region_iou=0.005 --require-new");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
