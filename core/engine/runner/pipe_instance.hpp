#pragma once

#include <editgauge/context.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cache/cache.hpp"
#include "models/model_pool.hpp"
#include "registry/registry.hpp"

namespace editgauge {

/// A pipe that has been made, and the context that it sees.
class PipeInstance final : private Context {
 public:
  PipeInstance(const RegisteredPipe& registered, Options options, ModelPool& pool, Cache& cache);

  [[nodiscard]] bool is(const RegisteredPipe& registered, const Options& options) const {
    return &registered == &registered_ && options.json() == options_.json();
  }

  [[nodiscard]] const Pipe& pipe() const { return *pipe_; }
  [[nodiscard]] const std::vector<std::shared_ptr<PooledModel>>& models() const { return models_; }
  [[nodiscard]] const Json& options_by_content() const { return options_by_content_; }

  /// Has the pipe check them too. Does nothing once that has passed.
  void load_models();

  /// Everything about the pipe that decides its answers: its code, its options and its models, all by content.
  const std::string& content_key();

 private:
  Json memo(const std::string& key, const std::function<Json()>& compute) override;
  std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) override;

  const RegisteredPipe& registered_;
  Options options_;
  ModelPool& pool_;
  Cache& cache_;
  std::mutex mutex_;
  std::mutex loading_;
  bool is_loaded_ = false;
  std::string code_key_;
  Json options_by_content_;
  std::string content_key_;
  std::vector<std::shared_ptr<PooledModel>> models_;
  std::unique_ptr<Pipe> pipe_;
};

/// The options as one flat object, with keys such as "PREFIX.group.name". A file's hash stands in place of its path,
/// and those that name a model are left out.
Json by_content(const std::string& prefix, const std::vector<Option>& declared, const Options& options,
                bool names_models);

}  // namespace editgauge
