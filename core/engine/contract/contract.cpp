#include "contract/contract.hpp"

#include <editgauge/error.hpp>
#include <future>

#include "api/names.hpp"
#include "contract/rules.hpp"
#include "contract/subject.hpp"
#include "support/child_process.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr int seconds_with_the_fake = 60;

/// What goes wrong when a process of its own does `work`, if anything does.
std::string failure_of(const std::function<void()>& work, double seconds) {
  try {
    return in_child_process(
        [&] {
          // OpenMP's threads do not survive a fork, and this thread may have had some, from importing Python code.
          std::async(std::launch::async, work).get();
          return std::string();
        },
        seconds);
  } catch (const Error& fault) {
    return fault.what();
  }
}

}  // namespace

Config config_for_every_metric(const PipeDeclaration& pipe) {
  Json entries = Json::object();
  for (const Metric& metric : pipe.metrics) {
    if (metric.name == any_metric) continue;
    for (const Scope scope : {Scope::all, Scope::edit_area, Scope::unedit_area}) {
      if (scope != Scope::all && !metric.uses_scope) continue;
      const std::string name = scope == Scope::all ? metric.name : fmt::format("{} in {}", metric.name, name_of(scope));
      entries[name] = entry_for({.pipe = pipe.key, .metric = metric.name, .scope = scope}, pipe);
    }
  }
  if (entries.empty()) throw Error("{} does not name its metrics; give a config with --config", pipe.key);
  return parse_config(to_text({{"timeout", seconds_with_the_fake}, {"metric_configs", entries}}),
                      "the default options");
}

std::vector<RuleOutcome> verify_contract(const Config& config, PipelineSettings settings,
                                         const std::optional<ImagePair>& ordinary) {
  settings.plugin_folders.push_back(testing::fake_segmenter_folder());
  const std::vector<Rule> rules = contract_rules(ordinary ? *ordinary : drawn_pair());
  Reporter silent;
  std::vector<RuleOutcome> outcomes;
  for (const EntryConfig& entry : config.entries) {
    const MakePipeline make = [&] {
      auto pipeline = std::make_unique<Pipeline>(
          Config{.entries = {entry}, .dataset = config.dataset, .default_precision = config.default_precision},
          settings, silent);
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
