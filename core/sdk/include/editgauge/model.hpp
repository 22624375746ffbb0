#pragma once

#include <cstddef>
#include <editgauge/image.hpp>
#include <memory>

namespace editgauge {

/// A loaded network. Pipes see it through an interface that derives from this and has a static `interface_name`.
/// Every method may be called from several threads at once.
class Model {
 public:
  virtual ~Model() = default;
};

/// What a model keeps of an image. Only the model that made it can look inside.
class Embedding {
 public:
  virtual ~Embedding() = default;

  /// Counts against the run's limit on embeddings kept.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// A model whose costly step depends on the image alone, so that the run can do it once for each image.
class ImageEncoder : public Model {
 public:
  /// Pipes call ModelHandle::embedding instead.
  [[nodiscard]] virtual std::shared_ptr<const Embedding> encode(const Image& image) const = 0;
};

}  // namespace editgauge
