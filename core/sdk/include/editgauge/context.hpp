#pragma once

#include <concepts>
#include <editgauge/chat.hpp>
#include <editgauge/model.hpp>
#include <editgauge/options.hpp>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace editgauge {

/// The options that name a model: `model_path`, `revision`, `backend`, `device`, `precision` and the rest.
std::vector<Option> model_options();

/// The run's side of a ModelHandle.
class ModelSlot {
 public:
  virtual ~ModelSlot() = default;
  [[nodiscard]] virtual const Model& model() = 0;
  [[nodiscard]] virtual std::shared_ptr<const Embedding> embedding(const Image& image) = 0;
};

/// A model that the run owns and shares among pipes. Holding a handle loads nothing.
template <std::derived_from<Model> Interface>
class ModelHandle {
 public:
  explicit ModelHandle(std::shared_ptr<ModelSlot> slot) : slot_(std::move(slot)) {}

  const Interface& operator*() const { return dynamic_cast<const Interface&>(slot_->model()); }
  const Interface* operator->() const { return &**this; }

  /// Encodes the image, unless some pipe has lately asked this model about the same pixels.
  [[nodiscard]] std::shared_ptr<const Embedding> embedding(const Image& image) const
    requires std::derived_from<Interface, ImageEncoder>
  {
    return slot_->embedding(image);
  }

 private:
  std::shared_ptr<ModelSlot> slot_;
};

/// What the run offers a pipe. It outlives the pipe.
class Context {
 public:
  virtual ~Context() = default;

  /// `options` were declared with model_options(). Ask in the pipe's constructor, and use the model only when scoring:
  /// that way `editgauge fetch` learns what to download without loading it.
  template <std::derived_from<Model> Interface>
  [[nodiscard]] ModelHandle<Interface> model(const Options& options) {
    return ModelHandle<Interface>(request_model(Interface::interface_name, options));
  }

  /// `options` were declared with chat_options(). Ask in the constructor. The server is not contacted yet.
  [[nodiscard]] virtual std::shared_ptr<const Chat> chat(const Options& options);

  /// What `compute` gives, kept from one run to the next. The pipe's code, `init_config` and models are added to `key`.
  /// It must tell apart all else that `compute` reads of a request: an image by its digest(), and also the metric,
  /// scope and options, which entries that share the pipe differ in. Null is never kept, so return that for a failure.
  virtual Json memo(const std::string& /*key*/, const std::function<Json()>& compute) { return compute(); }

 private:
  virtual std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) = 0;
};

}  // namespace editgauge
