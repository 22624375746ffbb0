#pragma once

#include <editgauge/context.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cache/cache.hpp"
#include "models/model_pool.hpp"
#include "net/chat_client.hpp"
#include "registry/registry.hpp"
#include "support/system.hpp"

namespace editgauge {

/// A pipe or a preparer that has been made, and the context that it sees.
class Instance final : private Context {
 public:
  template <class Declaration>
  Instance(const Registered<Declaration>& registered, Options options, ModelPool& pool, Cache& cache,
           ChatClients& chats)
      : Instance(registered.declaration.key, registered.declaration.options, registered.make, registered.library,
                 registered.python, std::move(options), pool, cache, chats) {}

  [[nodiscard]] bool is(const ComponentFactory& make, const Options& options) const {
    return &make == make_ && options.json() == options_.json();
  }

  template <class Kind>
  [[nodiscard]] const Kind& as() const {
    return static_cast<const Kind&>(*component_);
  }

  [[nodiscard]] const std::vector<std::shared_ptr<PooledModel>>& models() const { return models_; }
  /// How many pairs its servers take at once; 0 if it has none.
  [[nodiscard]] int concurrency() const { return concurrency_; }
  [[nodiscard]] Json model_identities() const;

  /// As by_content() gives them, with the prefix "init_config".
  [[nodiscard]] const Json& options_by_content() const { return options_by_content_; }

  /// To hold during a call. It locks nothing unless the plugin takes one call at a time.
  [[nodiscard]] std::unique_lock<std::mutex> turn() {
    return python_ && !python_->is_thread_safe ? std::unique_lock(calling_) : std::unique_lock<std::mutex>();
  }

  /// Whether content_key() covers all the code that has run so far.
  [[nodiscard]] bool may_be_cached() const { return !python_ || python_host()->may_cache(); }

  /// Has the plugin check them too. Does nothing once that has passed.
  void load_models();

  /// Everything that decides its answers: its code, its options and its models, all by content.
  const std::string& content_key();

 private:
  Instance(const std::string& key, const std::vector<Option>& declared, const ComponentFactory& make,
           const std::filesystem::path& library, std::optional<PythonSource> python, Options options, ModelPool& pool,
           Cache& cache, ChatClients& chats);

  std::shared_ptr<const Chat> chat(const Options& options) override;
  Json memo(const std::string& key, const std::function<Json()>& compute) override;
  std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) override;

  const ComponentFactory* make_;
  std::optional<PythonSource> python_;
  Options options_;
  ModelPool& pool_;
  Cache& cache_;
  ChatClients& chats_;
  std::mutex mutex_;
  std::mutex loading_;
  std::mutex calling_;
  bool is_loaded_ = false;
  int concurrency_ = 0;
  std::string code_key_;
  Json options_by_content_;
  std::string content_key_;
  std::vector<std::shared_ptr<PooledModel>> models_;
  std::unique_ptr<Component> component_;
};

/// The options as one flat object, with keys such as "PREFIX.group.name". A file's hash stands in place of its path,
/// and those that name a model or cannot affect results are left out.
Json by_content(const std::string& prefix, const std::vector<Option>& declared, const Options& options,
                bool names_models);

/// Replaces by its hash each text among such flat `options` that came from the environment, since it may be a secret.
/// `stored` has the references, and `bound` the values, each under its prefix.
void conceal_references(Json& options, const Json& stored, const Json& bound);

/// Whatever `work` throws, plugin code included, comes out as an Error that starts with `context`.
template <class Work>
void with_context(std::string_view context, Work work) {
  try {
    work();
  } catch (...) {
    throw Error("{}: {}", context, describe_current_exception());
  }
}

}  // namespace editgauge
