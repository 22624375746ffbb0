#include "runner/pipeline.hpp"

#include <algorithm>

#include "config/bind.hpp"

namespace editgauge {

template <class Plugin>
std::shared_ptr<Instance> Pipeline::instance_for(const Plugin& registered, const Options& options) {
  const auto found =
      std::ranges::find_if(instances_, [&](const auto& instance) { return instance->is(registered.make, options); });
  if (found != instances_.end()) return *found;
  return instances_.emplace_back(std::make_shared<Instance>(registered, options, models_, cache_, chats_));
}

template <class Work>
void Pipeline::for_each_model(Work work) const {
  const auto visit = [&](const auto& users) {
    for (const auto& user : users) {
      for (const auto& model : user.instance->models()) user.with_context([&] { work(*model); });
    }
  };
  visit(preparers_);
  visit(entries_);
}

Pipeline::Pipeline(const Config& config, const PipelineSettings& settings, Reporter& reporter)
    : threads_(std::max(settings.threads, 1)),
      registry_(settings.plugin_folders),
      cache_(settings.cache, reporter),
      chats_(cache_, settings.meter),
      models_(registry_, threads_, settings.local_rank, reporter, config.default_precision) {
  for (const PreparerConfig& preparer : config.preparers) preparers_.emplace_back(preparer, registry_);
  for (const EntryConfig& entry : config.entries) entries_.emplace_back(entry, registry_);
  plan_ = ColumnPlan(config, entries_);
  // Only now: had one of them mattered, the error above would have told of it.
  for (const std::string& problem : registry_.problems()) reporter.warn(problem);
  for (const std::string& warning : config.warnings) reporter.warn(warning);
  for (const Entry& entry : entries_) {
    for (const std::string& warning : entry.keys_without_effect()) reporter.warn(warning);
  }
  for (PreparationStep& step : preparers_)
    step.with_context([&] { step.instance = instance_for(*step.registered, step.options); });
  for (Entry& entry : entries_)
    entry.with_context([&] { entry.instance = instance_for(*entry.registered, entry.pipe_options); });
}

const PipeDeclaration& Pipeline::load_pipe(const EntryConfig& config) {
  const RegisteredPipe& pipe = registry_.pipe(config.pipe_name.text(), config.pipe_name.origin().folder);
  const auto instance = instance_for(pipe, bind_options(pipe.declaration.options, config.pipe_options));
  instance->load_models();
  return pipe.declaration;
}

Entry Pipeline::side_entry(const EntryConfig& config) {
  Entry entry(config, registry_);
  entry.with_context([&] { entry.instance = instance_for(*entry.registered, entry.pipe_options); });
  return entry;
}

std::vector<std::filesystem::path> Pipeline::fetch_models() {
  std::vector<std::filesystem::path> weights;
  for_each_model([&](PooledModel& model) {
    model.gather_files();
    const auto& files = model.files();
    if (files && std::ranges::find(weights, files->weights) == weights.end()) weights.push_back(files->weights);
  });
  return weights;
}

void Pipeline::prepare_models() {
  std::vector<PooledModel*> models;
  for_each_model([&](PooledModel& model) {
    model.files();
    models.push_back(&model);
  });
  models_.hash_ahead(models);
  for_each_model([](PooledModel& model) { model.identity(); });
}

void Pipeline::load_models() {
  prepare_models();
  for (const PreparationStep& step : preparers_) step.with_context([&] { step.instance->load_models(); });
  for (const Entry& entry : entries_) entry.load_models();
}

int Pipeline::scorers() const {
  int callers = 0;
  for_each_model([&](PooledModel& model) { callers = std::max(callers, model.callers()); });
  return callers > 0 ? callers : threads_;
}

int Pipeline::concurrency() const {
  int waiting = 0;
  for (const auto& instance : instances_) waiting += instance->concurrency();
  return waiting;
}

std::optional<EmbeddingLease> Pipeline::lease() const {
  const auto has_model = [](const auto& user) { return !user.instance->models().empty(); };
  if (std::ranges::count_if(entries_, has_model) + std::ranges::count_if(preparers_, has_model) < 2)
    return std::nullopt;
  return std::optional<EmbeddingLease>(std::in_place);
}

Json Pipeline::fingerprints() const {
  Json by_name = Json::object();
  for (const Entry& entry : entries_) {
    Json& fingerprint = by_name[entry.name] = entry.fingerprint();
    for (const PreparationStep& step : preparers_) {
      fingerprint["prepare"][step.declaration().key] = step.fingerprint();
      for (const std::string& name : step.declaration().reads) {
        if (std::ranges::count(fingerprint["reads"], Json(name)) == 0) fingerprint["reads"].push_back(name);
      }
    }
  }
  return plan_.complete(by_name);
}

}  // namespace editgauge
