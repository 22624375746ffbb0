#pragma once

#include <cstddef>
#include <editgauge/model.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace editgauge {

/// While it lives, the embeddings that its thread asks for stay in memory, up to a limit. However many crops or models
/// a pair's entries need, the later ones then find what the earlier ones encoded.
class EmbeddingLease {
 public:
  using Pointer = std::shared_ptr<const Embedding>;

  EmbeddingLease();
  EmbeddingLease(const EmbeddingLease&) = delete;
  EmbeddingLease& operator=(const EmbeddingLease&) = delete;
  ~EmbeddingLease();

  /// From this thread's lease if it has one that holds `key`, and else from `fetch`.
  static Pointer get(const std::string& key, const std::function<Pointer()>& fetch);

 private:
  EmbeddingLease* outer_;
  std::map<std::string, Pointer> held_;
  std::size_t bytes_ = 0;
};

}  // namespace editgauge
