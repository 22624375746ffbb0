#include "runner/entry.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <editgauge/mask_processor.hpp>

#include "config/bind.hpp"
#include "support/names.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

const RegisteredPipe& find_pipe(const Setting& pipe_name, const Registry& registry) {
  const std::string& key = pipe_name.text();
  try {
    return registry.pipe(key);
  } catch (const Error& fault) {
    throw Error("{}: {}", pipe_name.origin().place, fault.what());
  }
}

const Metric& find_metric(const EntryConfig& config, const PipeDeclaration& pipe) {
  const bool is_given = !config.metric.empty();
  const std::string& name = is_given ? config.metric.text() : config.name;
  std::vector<std::string> names;
  for (const Metric& metric : pipe.metrics) {
    names.push_back(metric.name);
    names.insert(names.end(), metric.aliases.begin(), metric.aliases.end());
    if (std::ranges::find(names, name) != names.end()) return metric;
  }
  throw Error("{}: Unsupported metric: {}. {} Set `metric` to one of these, which {} offers{}.",
              (is_given ? config.metric.origin() : config.origin).place, name, suggest(name, names), pipe.key,
              is_given ? "" : "; without it, the entry's name is the metric");
}

std::vector<BoxEvidence> unusable_boxes(const std::vector<Box>& boxes, cv::Size image) {
  std::vector<BoxEvidence> unusable;
  for (const Box& box : boxes) {
    if (auto defect = box.defect(image)) unusable.push_back({.box = box, .skipped = std::move(*defect)});
  }
  return unusable;
}

/// Asks the pipe only about what its metric has declared that it can score.
Score score_if_applicable(const Pipe& pipe, const Metric& metric, const Request& request) {
  if (!metric.needs_boxes && request.scope == Scope::all) return pipe.score(request);

  std::vector<Box> boxes = request.boxes;
  if (!metric.needs_boxes) boxes.insert(boxes.end(), request.edited_boxes.begin(), request.edited_boxes.end());
  std::vector<BoxEvidence> unusable = unusable_boxes(boxes, request.ref.size());
  if (unusable.size() == boxes.size()) return Score::mean_of(std::move(unusable));  // No boxes, or only skipped ones.

  if (request.scope != Scope::all && MaskProcessor::scope_mask(request).area() == 0) {
    return Score::not_applicable(request.scope == Scope::unedit_area ? "the boxes cover the whole image"
                                                                     : "the boxes cover no pixel");
  }
  Score score = pipe.score(request);
  if (score.evidence.boxes.empty()) score.evidence.boxes = std::move(unusable);
  return score;
}

Json to_json(const ModelIdentity& model) {
  return {{"interface", model.interface},
          {"backend", model.backend},
          {"architecture", model.plan.architecture},
          {"weights_sha256", model.weights_sha256.empty() ? Json() : Json(model.weights_sha256)},
          {"device", model.plan.device},
          {"precision", model.plan.precision}};
}

}  // namespace

Entry::Entry(const EntryConfig& config, const Registry& registry)
    : name(config.name),
      place(config.origin.place),
      registered(&find_pipe(config.pipe_name, registry)),
      metric(&find_metric(config, registered->declaration)),
      pipe_options(bind_options(registered->declaration.options, config.pipe_options)),
      metric_options(bind_options(metric->options, {&config.runtime_params, 1})),
      scope(metric->uses_scope ? config.scope : Scope::all),
      direction(config.direction.value_or(metric->direction)) {}

Score Entry::score(const Sample& sample) const {
  try {
    Score score = score_if_applicable(*instance->pipe, *metric,
                                      {.ref = sample.ref,
                                       .edited = sample.edited,
                                       .boxes = sample.boxes,
                                       .edited_boxes = sample.edited_boxes,
                                       .instruction = sample.instruction,
                                       .metric = metric->name,
                                       .options = metric_options,
                                       .scope = scope});
    const double* value = score.value();
    if (value == nullptr || std::isfinite(*value)) return score;
    Score failure = Score::failed(
        fmt::format("{} returned {}", registered->declaration.key, std::isnan(*value) ? "NaN" : "infinity"));
    failure.evidence = std::move(score.evidence);
    return failure;
  } catch (...) {
    return Score::failed(fmt::format("{} threw: {}", registered->declaration.key, describe_current_exception()));
  }
}

Json Entry::fingerprint() const {
  Json models = Json::array();
  for (const auto& model : instance->models) models.push_back(to_json(model->identity()));
  return {{"pipe_name", registered->declaration.key},
          {"metric", metric->name},
          {"metric_version", metric->version},
          {"scope", name_of(scope)},
          {"init_config", pipe_options.json()},
          {"runtime_params", metric_options.json()},
          {"models", models}};
}

}  // namespace editgauge
