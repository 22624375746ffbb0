#pragma once

#include <atomic>
#include <editgauge/backend.hpp>
#include <editgauge/context.hpp>
#include <editgauge/json.hpp>
#include <editgauge/reporter.hpp>
#include <editgauge/shared_cache.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "process/embedding_lease.hpp"
#include "registry/registry.hpp"
#include "weights/hashed_file.hpp"
#include "weights/model_files.hpp"

namespace editgauge {

/// What decides a model's numbers.
struct ModelIdentity {
  /// Equal for requests that one loaded model can serve.
  [[nodiscard]] std::string key() const;
  /// As results store it.
  [[nodiscard]] Json json() const;

  std::string interface;
  std::string backend;
  std::string weights_sha256;  ///< empty for a back end without weights
  ModelPlan plan;
  std::filesystem::path library;  ///< the back end's
  Json details = Json::object();  ///< `files`, the hashes of the others by name, and `backend_options`, if it has any
};

/// A model's options, with `precision` in place of auto.
Json with_default_precision(Json options, const std::string& precision);

class ModelPool;

/// One pipe's request for a model. Each step does those before it, and each is done once.
class PooledModel final : public ModelSlot {
 public:
  PooledModel(ModelPool& pool, std::string interface, const Options& options);

  [[nodiscard]] const Options& options() const { return request_.options; }
  [[nodiscard]] const std::string& interface() const { return identity_.interface; }
  [[nodiscard]] ModelPool& pool() const { return pool_; }
  [[nodiscard]] bool needs_download() const;

  /// Downloads the files if need be. Nothing for a back end without weights.
  const std::optional<ModelFiles>& files();
  /// Opens and hashes the weights, and chooses a back end without opening it.
  const std::string& backend_key();
  /// Downloads and hashes the other files that the back end reads.
  void gather_files();
  /// Empty for a back end without weights.
  const std::string& weights_sha256();
  /// Has the back end check the request.
  const ModelIdentity& identity();
  /// How many threads should score with it.
  int callers();
  /// Loads the model, unless an equal one is loaded.
  const Model& model() override;

  std::shared_ptr<const Embedding> embedding(const Image& image) override;

 private:
  ModelPool& pool_;

  ModelRequest request_;
  std::optional<ModelFiles> files_;
  std::vector<const HashedFile*> hashed_;
  ModelIdentity identity_;
  bool is_planned_ = false;
  std::atomic<const Model*> model_ = nullptr;
};

/// Gives the pool's models to code that is no plugin.
class PoolContext final : public Context {
 public:
  explicit PoolContext(ModelPool& pool) : pool_(pool) {}

  /// In the order in which they were asked for.
  std::vector<std::shared_ptr<PooledModel>> models;

 private:
  std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) override {
    return models.emplace_back(std::make_shared<PooledModel>(pool_, std::string(interface), options));
  }

  ModelPool& pool_;
};

/// Owns a run's models and the embeddings that they have made.
class ModelPool {
 public:
  ModelPool(Registry& registry, int threads, int local_rank, Reporter& reporter,
            std::string default_precision = "auto");

  /// Hashes these models' weights side by side. One that fails is left for its model's own step to report.
  void hash_ahead(const std::vector<PooledModel*>& models);

  [[nodiscard]] std::size_t models_loaded() const;
  /// By segmenters, and by all other models.
  [[nodiscard]] std::size_t images_encoded() const { return images_encoded_; }
  [[nodiscard]] std::size_t images_embedded() const { return images_embedded_; }

 private:
  friend class PooledModel;

  const HashedFile& open(const std::filesystem::path& file, bool is_checkpoint);
  void warn_once(std::string_view message);

  Registry& registry_;
  int threads_;
  int local_rank_;
  Reporter& reporter_;
  std::string default_precision_;
  std::mutex warning_;  ///< apart from `mutex_`, since a model that is loading warns on its own thread
  std::set<std::string> warned_;
  mutable std::recursive_mutex mutex_;  ///< over every step of every PooledModel
  std::map<std::pair<std::filesystem::path, bool>, HashedFile> files_;
  std::map<std::string, std::unique_ptr<Model>> models_;
  SharedCache<Embedding> embeddings_;  ///< after the models, so that it goes before them
  std::atomic<std::size_t> images_encoded_ = 0;
  std::atomic<std::size_t> images_embedded_ = 0;
};

}  // namespace editgauge
