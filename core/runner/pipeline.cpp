#include "runner/pipeline.hpp"

#include <algorithm>

#include "runner/request.hpp"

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
      models_(registry_, threads_, reporter) {
  for (const EntryConfig& entry : config.entries) entries_.emplace_back(entry, registry_);
  // Only now: had one of them mattered, the error above would have told of it.
  for (const std::string& problem : registry_.problems()) reporter.warn(problem);
  for (Entry& entry : entries_) entry.on_its_behalf([&] { entry.instance = instance_for(entry); });
}

std::shared_ptr<PipeInstance> Pipeline::instance_for(const Entry& entry) {
  for (const Entry& other : entries_) {
    if (other.instance && other.registered == entry.registered &&
        other.pipe_options.json() == entry.pipe_options.json()) {
      return other.instance;
    }
  }
  return std::make_shared<PipeInstance>(*entry.registered, entry.pipe_options, models_, cache_);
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
  for (const Entry& entry : entries_) {
    auto request = make_request(sample, entry.view, *entry.metric, entry.metric_options);
    if (Score* null = std::get_if<Score>(&request)) {
      scores.push_back(std::move(*null));
    } else {
      entry.load_models();
      scores.push_back(entry.score(std::get<Request>(request)));
    }
  }
  return scores;
}

Json Pipeline::fingerprints() const {
  Json by_name = Json::object();
  for (const Entry& entry : entries_) by_name[entry.name] = entry.fingerprint();
  return by_name;
}

}  // namespace editgauge
