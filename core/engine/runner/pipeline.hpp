#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <optional>
#include <vector>

#include "cache/cache.hpp"
#include "config/config.hpp"
#include "models/model_pool.hpp"
#include "registry/registry.hpp"
#include "results/pair_result.hpp"
#include "runner/column_plan.hpp"
#include "runner/entry.hpp"
#include "runner/preparation_step.hpp"
#include "sample/sample.hpp"
#include "support/cores.hpp"

namespace editgauge {

struct PipelineSettings {
  std::vector<std::filesystem::path> plugin_folders;
  int threads = available_cores();
  std::optional<CacheSettings> cache;
  int local_rank = 0;  ///< see ModelRequest
  std::shared_ptr<ChatMeter> meter = std::make_shared<ChatMeter>();
};

/// A config made ready to score: its preparers, its entries and their pipes, and the models and the cache that those
/// share.
class Pipeline {
 public:
  /// Checks every entry and makes its pipe, but neither downloads nor loads a model. A config may have no entries.
  Pipeline(const Config& config, const PipelineSettings& settings, Reporter& reporter);

  /// Downloads the weights and checks them, without a back end: a machine without a GPU can do it for one without a
  /// network.
  std::vector<std::filesystem::path> fetch_models();

  /// Also has each back end check what is asked of it. The models themselves load when a pair first needs them.
  void prepare_models();

  /// Does that, and loads them now.
  void load_models();

  /// Makes a pipe and loads its models, with no metric chosen yet.
  const PipeDeclaration& load_pipe(const EntryConfig& config);

  /// An entry that is not among entries(), but shares their pipes and those of load_pipe(). Only one thread may call
  /// these two at a time.
  [[nodiscard]] Entry side_entry(const EntryConfig& config);

  /// To hold while a pair is scored. Nothing, if no two entries could share an embedding.
  [[nodiscard]] std::optional<EmbeddingLease> lease() const;

  [[nodiscard]] const std::vector<Column>& columns() const { return plan_.columns(); }
  [[nodiscard]] const ColumnPlan& plan() const { return plan_; }
  /// By column. Only after prepare_models().
  [[nodiscard]] Json fingerprints() const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<PreparationStep>& preparers() const { return preparers_; }
  [[nodiscard]] Readers readers() const {
    return Readers([this]() -> const auto& { return registry_.readers(); });
  }
  [[nodiscard]] const ModelPool& models() const { return models_; }
  [[nodiscard]] ModelPool& models() { return models_; }
  [[nodiscard]] Cache& cache() { return cache_; }
  [[nodiscard]] ChatMeter& meter() const { return chats_.meter(); }
  [[nodiscard]] int threads() const { return threads_; }
  /// How many pairs to compute on at once, and how many more may wait for servers. Only after prepare_models().
  [[nodiscard]] int scorers() const;
  [[nodiscard]] int concurrency() const;

 private:
  template <class Plugin>
  std::shared_ptr<Instance> instance_for(const Plugin& registered, const Options& options);
  template <class Work>
  void for_each_model(Work work) const;

  int threads_;
  Registry registry_;
  Cache cache_;
  ChatClients chats_;
  ModelPool models_;
  std::vector<std::shared_ptr<Instance>> instances_;
  std::vector<PreparationStep> preparers_;
  std::vector<Entry> entries_;
  ColumnPlan plan_;
};

}  // namespace editgauge
