#pragma once

#include <cstddef>
#include <editgauge/stage.hpp>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace editgauge {

/// Keeps the most recently used values, up to a number of bytes. Threads that ask for one key at the same time share
/// one computation. A failure reaches all of them, and is not kept.
template <class Value>
class SharedCache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit SharedCache(std::size_t byte_limit) : byte_limit_(byte_limit) {}

  void raise_limit(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    byte_limit_ += bytes;
  }

  template <class Compute>
  Pointer get(const std::string& key, Compute compute) {
    std::unique_lock lock(mutex_);
    if (const auto found = slots_.find(key); found != slots_.end()) {
      const Slot slot = found->second;
      if (slot.place != finished_.end()) finished_.splice(finished_.begin(), finished_, slot.place);
      lock.unlock();
      const Stage for_another_thread(Stage::waiting);
      return slot.value.get();
    }
    std::promise<Pointer> promise;
    slots_.emplace(key, Slot{promise.get_future().share(), finished_.end()});
    lock.unlock();

    Pointer value;
    try {
      value = compute();
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      slots_.erase(key);
      throw;
    }
    promise.set_value(value);
    lock.lock();
    keep(key, value->bytes());
    return value;
  }

 private:
  struct Kept {
    std::string key;
    std::size_t bytes;
  };

  struct Slot {
    std::shared_future<Pointer> value;
    typename std::list<Kept>::iterator place;  ///< the list's end while the value is being computed
  };

  void keep(const std::string& key, std::size_t bytes) {
    slots_.at(key).place = finished_.insert(finished_.begin(), {key, bytes});
    bytes_ += bytes;
    while (bytes_ > byte_limit_ && finished_.size() > 1) {
      bytes_ -= finished_.back().bytes;
      slots_.erase(finished_.back().key);
      finished_.pop_back();
    }
  }

  std::size_t byte_limit_;
  std::size_t bytes_ = 0;
  std::mutex mutex_;
  std::list<Kept> finished_;  ///< most recently used first
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace editgauge
