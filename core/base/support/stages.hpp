#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <type_traits>
#include <vector>

#include "support/bounded_queue.hpp"

namespace editgauge {

struct StageThreads {
  int producers = 1;
  int consumers = 1;
};

/// Calls `consume(produce(i))` for each i below `count`, the two on threads of their own. No more items are alive than
/// one for each producer and two for each consumer. The first exception stops the work, and is thrown again here.
template <class Produce, class Consume>
void run_stages(std::size_t count, StageThreads threads, Produce produce, Consume consume) {
  BoundedQueue<std::invoke_result_t<Produce, std::size_t>> queue(static_cast<std::size_t>(threads.consumers));
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;

  const auto guarded = [&](auto work) {
    try {
      work();
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      queue.close();
    }
  };
  const auto keep_producing = [&] {
    for (std::size_t index = next++; index < count && queue.push(produce(index));) index = next++;
  };
  const auto keep_consuming = [&] {
    while (auto item = queue.pop()) consume(std::move(*item));
  };

  std::vector<std::jthread> consumers;
  std::vector<std::jthread> producers;
  guarded([&] {
    for (int i = 0; i < threads.consumers; ++i) consumers.emplace_back(guarded, keep_consuming);
    for (int i = 0; i < threads.producers; ++i) producers.emplace_back(guarded, keep_producing);
  });
  producers.clear();
  queue.close();
  consumers.clear();
  if (failure) std::rethrow_exception(failure);
}

/// Calls `work(i)` for each i below `count`, on up to `threads` threads.
template <class Work>
void in_parallel(std::size_t count, int threads, Work work) {
  run_stages(
      count, {.consumers = static_cast<int>(std::clamp<std::size_t>(count, 1, static_cast<std::size_t>(threads)))},
      [](std::size_t index) { return index; }, work);
}

}  // namespace editgauge
