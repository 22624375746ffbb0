#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace editgauge {

/// An array that a process shares with those that it forks afterwards. Items hold no pointers; atomics work across
/// processes as they do across threads.
template <class Item>
class SharedMemory {
  static_assert(std::is_trivially_destructible_v<Item>);

 public:
  explicit SharedMemory(std::size_t count = 1) : items_(map(count), count) {
    std::ranges::uninitialized_value_construct(items_);
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { ::munmap(items_.data(), items_.size_bytes() + 1); }

  Item* operator->() const { return items_.data(); }
  [[nodiscard]] std::span<Item> items() const { return items_; }

 private:
  static Item* map(std::size_t count) {
    // One more byte, since nothing cannot be mapped.
    void* memory = ::mmap(nullptr, count * sizeof(Item) + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return static_cast<Item*>(memory);
  }

  std::span<Item> items_;
};

}  // namespace editgauge
