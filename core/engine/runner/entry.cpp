#include "runner/entry.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/stage.hpp>

#include "api/names.hpp"
#include "config/bind.hpp"
#include "config/secrets.hpp"
#include "registry/code_digest.hpp"
#include "sample/flags.hpp"
#include "sample/request.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

const RegisteredPipe& find_pipe(const Setting& pipe_name, const Registry& registry) {
  const std::string& key = pipe_name.text();
  try {
    return registry.pipe(key, pipe_name.origin().folder);
  } catch (const Error& fault) {
    throw Error("{}: {}", pipe_name.origin().place, fault.what());
  }
}

std::vector<Metric> metrics_of(const EntryConfig& config, const PipeDeclaration& pipe) {
  if (!pipe.metrics_for) return pipe.metrics;
  const Options options = bind_options(pipe.options, config.pipe_options);
  std::vector<Metric> metrics;
  with_context(fmt::format("{}: {} ({})", config.origin.place, config.name, pipe.key),
               [&] { metrics = pipe.metrics_for(options); });
  return metrics;
}

Metric find_metric(const EntryConfig& config, const PipeDeclaration& pipe) {
  const std::vector<Metric> metrics = metrics_of(config, pipe);
  const bool is_given = !config.metric.empty();
  const bool takes_any = !metrics.empty() && metrics.back().name == any_metric;
  if (!is_given && !takes_any && pipe.metrics_for && metrics.size() == 1) return metrics.front();
  const std::string& name = is_given ? config.metric.text() : config.name;
  std::vector<std::string> names;
  for (const Metric& metric : metrics) {
    names.push_back(metric.name);
    names.insert(names.end(), metric.aliases.begin(), metric.aliases.end());
    if (std::ranges::find(names, name) != names.end()) return metric;
  }
  if (takes_any) {
    Metric metric = metrics.back();
    metric.name = name;
    return metric;
  }
  throw Error("{}: Unsupported metric: {}. {} Set `metric` to one of these, which {} offers{}.",
              (is_given ? config.metric.origin() : config.origin).place, name, suggest(name, names), pipe.key,
              is_given ? "" : "; without it, the entry's name is the metric");
}

}  // namespace

bool is_within(const Range& range, double value) {
  const double slack = 1e-6 * std::max(1.0, std::abs(value));
  return value >= range.lowest - slack && value <= range.highest + slack;
}

Entry::Entry(const EntryConfig& config, const Registry& registry)
    : name(config.name),
      place(config.origin.place),
      registered(&find_pipe(config.pipe_name, registry)),
      metric(std::make_shared<Metric>(find_metric(config, registered->declaration))),
      pipe_options(bind_options(registered->declaration.options, config.pipe_options)),
      metric_options(bind_options(metric->options, {&config.runtime_params, 1})),
      init_config(with_references(registered->declaration.options, config.pipe_options)),
      runtime_params(with_references(metric->options, {&config.runtime_params, 1})),
      view(config.view),
      written_scope(config.view.scope),
      direction(config.direction.value_or(metric->direction)),
      timeout(config.timeout),
      decoding(config.decoding) {
  if (!metric->uses_scope) view.scope = Scope::all;
  view.reads.insert(view.reads.begin(), metric->reads.begin(), metric->reads.end());
  if (metric->check) with_context([&] { metric->check(pipe_options, metric_options); });
  with_context(
      [&] { metric_options_by_content = by_content("runtime_params", metric->options, metric_options, false); });
}

std::vector<std::string> Entry::keys_without_effect() const {
  std::vector<std::string> warnings;
  if (written_scope != view.scope)
    warnings.push_back(
        fmt::format("{}: scope has no effect on {}, as the metric {} takes no scope", place, name, metric->name));
  if (view.role && !uses_boxes(view, *metric, false))
    warnings.push_back(
        fmt::format("{}: role has no effect on {}, which scores the whole picture; give it a scope", place, name));
  return warnings;
}

void Entry::load_models() const {
  with_context([&] { instance->load_models(); });
}

std::variant<Request, Score> Entry::request_for(const Sample& sample) const {
  auto request = make_request(sample, view, *metric, metric_options);
  if (const Request* made = std::get_if<Request>(&request)) {
    if (auto reason = size_refusal(*metric, pipe_options, metric_options, made->ref.size()))
      return Score::failed(std::move(*reason));
  }
  return request;
}

Score Entry::score(const Request& request) const {
  const std::string& key = registered->declaration.key;
  const Stage stage("entry " + name);
  try {
    Score score = instance->as<Pipe>().score(request);
    if (score.evidence.boxes.empty()) score.evidence.boxes = unusable_boxes(request, *metric);
    const std::optional<double> value = score.value();
    if (value && std::isfinite(*value) && !is_within(metric->range, *value)) score.flags.emplace_back("out_of_range");
    if (!value || std::isfinite(*value)) return score;
    Score failure = Score::failed(fmt::format("{} returned {}", key, std::isnan(*value) ? "NaN" : "infinity"));
    failure.evidence = std::move(score.evidence);
    return failure;
  } catch (const FatalError& fault) {
    throw FatalError("{}: {}", name, without_secrets(fault.what()));
  } catch (...) {
    return Score::failed(fmt::format("{} threw: {}", key, describe_current_exception()));
  }
}

Json Entry::fingerprint() const {
  Json options = instance->options_by_content();
  options.update(metric_options_by_content);
  const Json stored{{"init_config", init_config}, {"runtime_params", runtime_params}};
  conceal_references(options, stored,
                     {{"init_config", pipe_options.json()}, {"runtime_params", metric_options.json()}});
  return {{"pipe_name", registered->declaration.key},
          {"metric", metric->name},
          {"metric_version", metric->version},
          {"scope", name_of(view.scope)},
          {"written_scope", name_of(written_scope)},
          {"role", view.role ? Json(name_of(*view.role)) : Json()},
          {"against", name_of(view.against)},
          {"sees_target", metric->sees_target},
          {"sees_regions", metric->sees_regions},
          {"reads", view.reads},
          {"meta", std::vector(view.reads.begin() + std::ssize(metric->reads), view.reads.end())},
          {"decoding", name_of(decoding.rendering)},
          {"background", decoding.rendering == Rendering::displayed ? Json(decoding.background) : Json()},
          {"flags_version", flags_version},
          {"init_config", init_config},
          {"runtime_params", runtime_params},
          {"options", options},
          {"models", instance->model_identities()}};
}

std::string Entry::content_key() const {
  // The fingerprint, so that no field can be left out here, but with content in place of paths.
  Json key = fingerprint();
  for (const char* field : {"init_config", "runtime_params", "models", "written_scope"}) key.erase(field);
  key["pipe"] = core_digest() + instance->content_key();
  return to_text(key);
}

}  // namespace editgauge
