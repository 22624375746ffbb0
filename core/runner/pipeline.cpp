#include "runner/pipeline.hpp"

#include <algorithm>

namespace editgauge {
namespace {

/// Notes which models are one pipe's, for its fingerprint.
class PipeContext final : public Context {
 public:
  PipeContext(ModelPool& pool, PipeInstance& instance) : pool_(pool), instance_(instance) {}

 private:
  std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) override {
    if (instance_.pipe) throw Error("a pipe must ask for its models in its constructor");
    return instance_.models.emplace_back(std::make_shared<PooledModel>(pool_, std::string(interface), options));
  }

  ModelPool& pool_;
  PipeInstance& instance_;
};

/// Whatever `work` throws, plugin code included, comes out as an Error that says which entry it was for.
template <class Work>
void on_behalf_of(const Entry& entry, Work work) {
  try {
    work();
  } catch (...) {
    throw Error("{}: {} ({}): {}", entry.place, entry.name, entry.registered->declaration.key,
                describe_current_exception());
  }
}

template <class Work>
void for_each_model(const std::vector<Entry>& entries, Work work) {
  for (const Entry& entry : entries) {
    for (const auto& model : entry.instance->models) on_behalf_of(entry, [&] { work(*model); });
  }
}

}  // namespace

Pipeline::Pipeline(const Config& config, const PipelineSettings& settings, Reporter& reporter)
    : threads_(std::max(settings.threads, 1)),
      registry_(settings.plugin_folders),
      models_(registry_, threads_, reporter) {
  for (const EntryConfig& entry : config.entries) entries_.emplace_back(entry, registry_);
  // Only now: had one of them mattered, the error above would have told of it.
  for (const std::string& problem : registry_.problems()) reporter.warn(problem);
  for (Entry& entry : entries_) on_behalf_of(entry, [&] { entry.instance = instance_for(entry); });
}

std::shared_ptr<PipeInstance> Pipeline::instance_for(const Entry& entry) {
  for (const Entry& other : entries_) {
    if (other.instance && other.registered == entry.registered &&
        other.pipe_options.json() == entry.pipe_options.json()) {
      return other.instance;
    }
  }
  auto instance = std::make_shared<PipeInstance>();
  instance->context = std::make_unique<PipeContext>(models_, *instance);
  instance->pipe = entry.registered->make(entry.pipe_options, *instance->context);
  return instance;
}

std::vector<std::filesystem::path> Pipeline::fetch_models() {
  std::vector<std::filesystem::path> weights;
  for_each_model(entries_, [&](PooledModel& model) {
    const auto& files = model.files();
    if (!files || std::ranges::find(weights, files->weights) != weights.end()) return;
    verify_cached_blob(files->weights, Checkpoint(files->weights).sha256());
    weights.push_back(files->weights);
  });
  return weights;
}

void Pipeline::load_models() {
  // Every request is checked before the first model takes its time to load.
  for_each_model(entries_, [](PooledModel& model) { model.identity(); });
  for_each_model(entries_, [](PooledModel& model) { model.model(); });
}

std::vector<Column> Pipeline::columns() const {
  std::vector<Column> columns;
  columns.reserve(entries_.size());
  for (const Entry& entry : entries_) columns.push_back({entry.name, entry.direction, entry.metric->range});
  return columns;
}

std::vector<Score> Pipeline::score(const Sample& sample) const {
  std::vector<Score> scores;
  scores.reserve(entries_.size());
  for (const Entry& entry : entries_) scores.push_back(entry.score(sample));
  return scores;
}

}  // namespace editgauge
