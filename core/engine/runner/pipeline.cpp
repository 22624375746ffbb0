#include "runner/pipeline.hpp"

#include <algorithm>

#include "config/bind.hpp"

namespace editgauge {
namespace {

template <class Work>
void for_each_model(const std::vector<Entry>& entries, Work work) {
  for (const Entry& entry : entries) {
    for (const auto& model : entry.instance->models()) entry.on_its_behalf([&] { work(*model); });
  }
}

}  // namespace

Pipeline::Pipeline(const Config& config, const PipelineSettings& settings, Reporter& reporter)
    : threads_(std::max(settings.threads, 1)),
      registry_(settings.plugin_folders),
      cache_(settings.cache, reporter),
      models_(registry_, threads_, settings.local_rank, reporter) {
  for (const EntryConfig& entry : config.entries) entries_.emplace_back(entry, registry_);
  // Only now: had one of them mattered, the error above would have told of it.
  for (const std::string& problem : registry_.problems()) reporter.warn(problem);
  for (const std::string& warning : config.warnings) reporter.warn(warning);
  for (const Entry& entry : entries_) {
    for (const std::string& warning : entry.keys_without_effect()) reporter.warn(warning);
  }
  for (Entry& entry : entries_)
    entry.on_its_behalf([&] { entry.instance = instance_for(*entry.registered, entry.pipe_options); });
}

std::shared_ptr<PipeInstance> Pipeline::instance_for(const RegisteredPipe& pipe, const Options& options) {
  const auto found =
      std::ranges::find_if(instances_, [&](const auto& instance) { return instance->is(pipe, options); });
  if (found != instances_.end()) return *found;
  return instances_.emplace_back(std::make_shared<PipeInstance>(pipe, options, models_, cache_));
}

const PipeDeclaration& Pipeline::load_pipe(const EntryConfig& config) {
  const RegisteredPipe& pipe = registry_.pipe(config.pipe_name.text());
  const auto instance = instance_for(pipe, bind_options(pipe.declaration.options, config.pipe_options));
  instance->load_models();
  return pipe.declaration;
}

Entry Pipeline::side_entry(const EntryConfig& config) {
  Entry entry(config, registry_);
  entry.on_its_behalf([&] { entry.instance = instance_for(*entry.registered, entry.pipe_options); });
  return entry;
}

std::vector<std::filesystem::path> Pipeline::fetch_models() {
  std::vector<std::filesystem::path> weights;
  for_each_model(entries_, [&](PooledModel& model) {
    model.backend_key();
    const auto& files = model.files();
    if (files && std::ranges::find(weights, files->weights) == weights.end()) weights.push_back(files->weights);
  });
  return weights;
}

void Pipeline::prepare_models() {
  for_each_model(entries_, [](PooledModel& model) { model.identity(); });
}

void Pipeline::load_models() {
  prepare_models();
  for (const Entry& entry : entries_) entry.load_models();
}

int Pipeline::scorers() const {
  int callers = 0;
  for_each_model(entries_, [&](PooledModel& model) { callers = std::max(callers, model.callers()); });
  return callers > 0 ? callers : threads_;
}

std::vector<Column> Pipeline::columns() const {
  std::vector<Column> columns;
  for (const Entry& entry : entries_) columns.push_back({entry.name, entry.direction, entry.metric->range});
  return columns;
}

std::optional<EmbeddingLease> Pipeline::lease() const {
  const auto has_model = [](const Entry& entry) { return !entry.instance->models().empty(); };
  if (std::ranges::count_if(entries_, has_model) < 2) return std::nullopt;
  return std::optional<EmbeddingLease>(std::in_place);
}

std::vector<Score> Pipeline::score(const Sample& sample) const {
  const auto embeddings = lease();
  std::vector<Score> scores;
  for (const Entry& entry : entries_) scores.push_back(entry.score(sample));
  return scores;
}

Json Pipeline::fingerprints() const {
  Json by_name = Json::object();
  for (const Entry& entry : entries_) by_name[entry.name] = entry.fingerprint();
  return by_name;
}

}  // namespace editgauge
