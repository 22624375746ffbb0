#include "program.hpp"

#include <csignal>
#include <cstdio>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "commands.hpp"
#include "support/limits.hpp"
#include "support/system.hpp"
#include "to_python.hpp"

namespace editgauge::cli {
namespace {

ExitStatus parse_and_execute(const std::vector<std::string>& words, Terminal& terminal) {
  CLI::App app("editgauge scores image edits.", "editgauge");
  app.set_version_flag("--version", "editgauge " EDITGAUGE_VERSION);
  app.require_subcommand(0, 1);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app.get_formatter()->enable_footer_formatting(false);  // It would reflow the examples.
#endif
  const std::vector commands{add_run(app),        add_score(app),  add_locate(app),     add_check(app),
                             add_compare(app),    add_report(app), add_agree(app),      add_rank(app),
                             add_merge(app),      add_export(app), add_extract(app),    add_segmenter_eval(app),
                             add_objects(app),    add_pipes(app),  add_fetch(app),      add_cache(app),
                             add_new_plugin(app), add_schema(app), add_completion(app), add_batches(app)};
  app.footer("Example:\n  editgauge run sam-iou --pairs pairs.jsonl --out runs/tonight");

  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::done;
  } catch (const CLI::ParseError& fault) {
    std::string command;
    for (const CLI::App* outer = &app; !outer->get_subcommands().empty(); command += outer->get_name() + " ")
      outer = outer->get_subcommands().front();
    throw Error("{}; see `editgauge {}--help`", fault.what(), command);
  }
  // Now, or a misspelt limit would fail every pair.
  for (const Limit& limit : limits::all) limit.enforce(0);
  for (const Command& command : commands) {
    if (command.arguments->parsed()) return command.execute(terminal);
  }
  std::fputs(app.help().c_str(), stderr);
  return ExitStatus::could_not_run;
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  // Pairs are the unit of parallel work, and a bad image's reason goes into its null.
  cv::setNumThreads(0);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);

  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  std::signal(SIGPIPE, SIG_IGN);  // A run goes on when whoever read its log has gone.

  Terminal terminal;
  try {
    try {
      return static_cast<int>(parse_and_execute(words, terminal));
    } catch (const NeedsPython&) {
      hand_over_to_python(words);
    }
  } catch (...) {
    terminal.error(describe_current_exception());
    return static_cast<int>(ExitStatus::could_not_run);
  }
}

}  // namespace editgauge::cli
