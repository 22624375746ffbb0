#include <algorithm>
#include <editgauge/plugin.hpp>

#include "common/prompt_file.hpp"
#include "protocol.hpp"

namespace editgauge::judge {
namespace {

struct Shipped {
  const char* name;
  const char* alone;
  const char* pairwise;
};

constexpr std::array shipped_rubrics{
    Shipped{
        "following",
#include "following.yaml.inc"
        ,
#include "following_pairwise.yaml.inc"
    },
    Shipped{
        "preservation",
#include "preservation.yaml.inc"
        ,
#include "preservation_pairwise.yaml.inc"
    },
    Shipped{
        "quality",
#include "quality.yaml.inc"
        ,
#include "quality_pairwise.yaml.inc"
    },
};

using Protocols = std::vector<std::unique_ptr<Protocol>>;

std::unique_ptr<Protocol> suite_protocol(const std::string& suite, const Options& options) {
  const bool is_imgedit = suite == "imgedit";
  if (!options.has("prompts"))
    throw Error("set prompts to {} in your copy of the suite",
                is_imgedit ? "Benchmark/Basic/prompts.json" : "GEdit-Bench/viescore/vie_prompts.py");
  if (options.get<bool>("expected")) throw Error("{} takes the score that the model writes; turn expected off", suite);
  if (options.get<bool>("pairwise"))
    throw Error("{} judges one edit at a time; run it, and rank the run with --metric", suite);
  return (is_imgedit ? imgedit_protocol : gedit_bench_protocol)(options.get<std::string>("prompts"));
}

Protocols protocols_for(const Options& options) {
  const auto rubric = options.get_or<std::string>("rubric", "");
  Protocols protocols;
  if (rubric == "gedit-bench" || rubric == "imgedit") {
    protocols.push_back(suite_protocol(rubric, options));
    return protocols;
  }
  if (options.has("prompts")) throw Error("prompts is for gedit-bench and imgedit; name your own file as the rubric");
  for (const auto& [name, alone, pairwise] : shipped_rubrics) {
    if (rubric.empty() || rubric == name)
      protocols.push_back(rubric_protocol(options.get<bool>("pairwise") ? pairwise : alone, name, options));
  }
  if (!protocols.empty()) return protocols;
  if (std::error_code absent; !std::filesystem::exists(rubric, absent))
    throw Error("there is no rubric {}; name a YAML file, following, preservation, quality, gedit-bench or imgedit",
                rubric);
  protocols.push_back(rubric_protocol(read_prompts(rubric), rubric, options));
  return protocols;
}

std::vector<Metric> metrics_for(const Options& options) {
  std::vector<Metric> metrics;
  for (const auto& protocol : protocols_for(options))
    std::ranges::move(protocol->metrics(), std::back_inserter(metrics));
  return metrics;
}

class JudgePipe final : public Pipe {
 public:
  JudgePipe(const Options& options, Context& context) : ask_(context.chat(options), options.get<int>("attempts")) {
    for (auto& made : protocols_for(options)) {
      const std::shared_ptr<const Protocol> protocol = std::move(made);
      for (const Metric& metric : protocol->metrics()) by_metric_[metric.name] = protocol;
    }
  }

  [[nodiscard]] Score score(const Request& request) const override {
    return by_metric_.at(request.metric)->score(request, ask_);
  }

 private:
  Asker ask_;
  std::map<std::string, std::shared_ptr<const Protocol>> by_metric_;
};

std::vector<Option> declared_options() {
  using enum OptionType;
  std::vector<Option> options = chat_options();
  options.insert(options.end(),
                 {{.name = "rubric",
                   .type = path_or_name,
                   .help = "what to ask; if unset, the shipped rubric of the metric's name",
                   .choices = {"following", "preservation", "quality", "gedit-bench", "imgedit"}},
                  {"prompts", path, "for gedit-bench or imgedit, that suite's file of prompts"},
                  {"expected", boolean, "weigh each possible score by its probability, which is steadier", false},
                  {"pairwise", boolean, "compare the edit with the pair's target: 1 is a win, and 0.5 a tie", false},
                  {"attempts", integer, "how many replies to ask for, until one can be read", 3, false, {1, 10}},
                  {"max_side",
                   integer,
                   "a larger image is shrunk to this, but not for gedit-bench or imgedit",
                   1024,
                   false,
                   {28, 8192}}});
  return options;
}

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const std::vector<Option> options = declared_options();
  Json defaults;
  for (const Option& option : options) defaults[option.name] = option.default_value;
  plugin.add_pipe<JudgePipe>({.key = "judge-pipe",
                              .help = "Asks a vision-language model on a chat server. The rubric decides the metrics.",
                              .options = options,
                              .metrics = metrics_for(Options(defaults)),
                              .metrics_for = metrics_for});
}

}  // namespace editgauge::judge
