#include "process/embedding_lease.hpp"

#include <utility>

namespace editgauge {
namespace {

constexpr std::size_t most_leased_bytes = std::size_t{512} << 20;

thread_local EmbeddingLease* current_lease = nullptr;

}  // namespace

EmbeddingLease::EmbeddingLease() : outer_(std::exchange(current_lease, this)) {}

EmbeddingLease::~EmbeddingLease() { current_lease = outer_; }

EmbeddingLease::Pointer EmbeddingLease::get(const std::string& key, const std::function<Pointer()>& fetch) {
  EmbeddingLease* lease = current_lease;
  if (lease != nullptr && lease->held_.contains(key)) return lease->held_.at(key);
  Pointer embedding = fetch();
  if (lease != nullptr && lease->bytes_ + embedding->bytes() <= most_leased_bytes) {
    lease->bytes_ += embedding->bytes();
    lease->held_[key] = embedding;
  }
  return embedding;
}

}  // namespace editgauge
