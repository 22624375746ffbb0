#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "aten/aten.hpp"

namespace editgauge::aten::cpu {

/// Memory for activations, which is used again. A large tensor from malloc comes fresh from the kernel, and its first
/// touch costs a page fault for every 4 KiB. A tensor may be freed on any thread, and keeps the pool alive.
class Buffers : public std::enable_shared_from_this<Buffers> {
 public:
  explicit Buffers(std::size_t most_idle_bytes) : most_idle_bytes_(most_idle_bytes) {}
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers();

  [[nodiscard]] at::Tensor empty(at::IntArrayRef sizes, at::ScalarType type);

 private:
  using Block = std::span<std::byte>;

  struct Idle {
    Block block;
    std::thread::id user;  ///< who freed it
  };

  Block take(std::size_t bytes);
  void give_back(Block block);

  std::size_t most_idle_bytes_;
  std::mutex mutex_;
  std::list<Idle> idle_;  ///< the last used first, as it is the likeliest to be in a cache
  std::size_t idle_bytes_ = 0;
};

}  // namespace editgauge::aten::cpu
