#include <algorithm>
#include <set>

#include "check/check.hpp"
#include "runner/pair_scorer.hpp"
#include "support/stages.hpp"

namespace editgauge {
namespace {

constexpr FindingKind failed_call{Severity::error, "server", "the one call that was tried failed"};
constexpr std::string_view only_counted = "this call is only counted";

/// Lets one request through, with its retries, and counts the others.
class TrialMeter final : public ChatMeter {
 public:
  void admit(const std::string& request_key, bool is_a_retry) override {
    const std::scoped_lock lock(mutex_);
    if (is_open && (is_a_retry || !has_tried)) {
      has_tried = true;
      return;
    }
    left.insert(request_key);
    throw Error(std::string(only_counted));
  }

  bool is_open = true;
  bool has_tried = false;
  std::set<std::string> left;

 private:
  std::mutex mutex_;
};

/// With only the entries and the preparers that ask a server and need no model.
Config asking_part(Config config, const Pipeline& pipeline) {
  const auto keep_askers = [](auto& configs, const auto& users) {
    for (std::size_t i = users.size(); i-- > 0;) {
      if (users[i].instance->concurrency() == 0 || !users[i].instance->models().empty())
        configs.erase(configs.begin() + static_cast<std::ptrdiff_t>(i));
    }
  };
  keep_askers(config.entries, pipeline.entries());
  keep_askers(config.preparers, pipeline.preparers());
  return config;
}

std::vector<Null> nulls_of(const PairResult& result) {
  std::vector<Null> nulls;
  for (const Json& findings : result.facts.prepared) {
    if (findings.contains("null")) nulls.push_back(null_from(findings.at("null")));
  }
  for (const Score& score : result.scores) {
    if (score.null() != nullptr) nulls.push_back(*score.null());
  }
  return nulls;
}

}  // namespace

void check_calls(const Config& config, const Dataset& dataset, PipelineSettings settings, Findings& findings) {
  Reporter silent;
  const auto meter = std::make_shared<TrialMeter>();
  settings.meter = meter;
  Pipeline pipeline(asking_part(config, Pipeline(config, settings, silent)), settings, silent);
  if (pipeline.concurrency() == 0) return;
  PairScorer scorer(pipeline, dataset, {.flags = false});

  std::size_t next = 0;
  std::set<std::string> faults;
  try {
    while (next < dataset.pairs.size() && !meter->has_tried) {
      const Pair pair = dataset.pairs[next++];
      for (const auto& [kind, reason] : nulls_of(scorer(pair))) {
        if (meter->has_tried && kind == NullKind::failed && reason.find(only_counted) == std::string::npos)
          faults.insert(fmt::format("{}: {}", pair.key, reason));
      }
    }
  } catch (const FatalError& fault) {
    faults.insert(fault.what());
  }
  for (const std::string& fault : faults) findings.add(failed_call, fault);

  meter->is_open = false;
  if (!faults.empty() && next > 0) --next;  // That pair's calls are still needed.
  in_parallel(dataset.pairs.size() - next, pipeline.threads(), [&](std::size_t i) {
    const Pair pair = dataset.pairs[next + i];
    scorer(pair);
  });
  findings.calls = Findings::Calls{meter->left.size(), meter->has_tried};
}

}  // namespace editgauge
