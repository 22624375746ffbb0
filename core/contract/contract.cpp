#include "contract/contract.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <editgauge/error.hpp>

#include "contract/rules.hpp"
#include "contract/subject.hpp"
#include "support/names.hpp"
#include "support/shared_memory.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr int seconds_with_the_fake = 60;

/// Runs `work` in a child process, and gives what went wrong there, if anything did. No limit if `seconds` is 0.
std::string failure_of(const std::function<void()>& work, double seconds) {
  struct Note {
    bool has_ended;
    std::array<char, 4096> text;
  };
  const SharedMemory<Note> note;
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) throw Error("cannot start a process: {}", std::generic_category().message(errno));
  if (child == 0) {
    ::alarm(static_cast<unsigned>(std::ceil(seconds)));
    try {
      work();
    } catch (...) {
      describe_current_exception().copy(note->text.data(), note->text.size() - 1);
    }
    note->has_ended = true;
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  if (note->has_ended) return note->text.data();
  if (!WIFSIGNALED(status)) return "it ended the process";
  return WTERMSIG(status) == SIGALRM ? fmt::format("it did not finish within {} s", seconds)
                                     : fmt::format("it crashed ({})", ::strsignal(WTERMSIG(status)));
}

}  // namespace

Config config_for_every_metric(const PipeDeclaration& pipe) {
  Json entries = Json::object();
  for (const Metric& metric : pipe.metrics) {
    for (const Scope scope : {Scope::all, Scope::edit_area, Scope::unedit_area}) {
      if (scope != Scope::all && !metric.uses_scope) continue;
      const std::string name = scope == Scope::all ? metric.name : fmt::format("{} in {}", metric.name, name_of(scope));
      entries[name] = entry_for({.pipe = pipe.key, .metric = metric.name, .scope = scope}, pipe);
    }
  }
  return parse_config(to_text({{"timeout", seconds_with_the_fake}, {"metric_configs", entries}}),
                      "the default options");
}

std::vector<RuleOutcome> verify_contract(const Config& config, PipelineSettings settings,
                                         const std::optional<ImagePair>& ordinary) {
  settings.plugin_folders.push_back(testing::fake_segmenter_folder());
  const std::vector<Rule> rules = contract_rules(ordinary ? *ordinary : drawn_pair());
  Reporter deaf;
  std::vector<RuleOutcome> outcomes;
  for (const EntryConfig& entry : config.entries) {
    const MakePipeline make = [&] {
      auto pipeline = std::make_unique<Pipeline>(Config{{entry}, config.dataset}, settings, deaf);
      pipeline->prepare_models();
      pipeline->entries().front().load_models();
      return pipeline;
    };
    if (const std::string fault = failure_of(make, 0); !fault.empty())
      throw Error("{}\nThe pipe of '{}' cannot be made. If it needs options, name a config with --config", fault,
                  entry.name);
    for (const Rule& rule : rules)
      outcomes.push_back({entry.name, rule.name, failure_of([&] { rule.require(make); }, entry.timeout)});
  }
  return outcomes;
}

}  // namespace editgauge
