#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>

#include "aten/aten.hpp"

namespace editgauge::aten {

/// Does all of one device's tensor work, a job at a time, with every core on that job. Were the scoring threads to
/// call ATen themselves, each would start its own team of OpenMP threads and keep its own activations.
class DeviceThread {
 public:
  /// Models on one device share its thread.
  static std::shared_ptr<DeviceThread> of(at::Device device, int threads);

  explicit DeviceThread(int threads);

  /// Waits for `work()`, which runs in inference mode. LibTorch's errors arrive as Error, without their backtraces.
  template <class Work>
  auto run(Work work) {
    std::optional<std::invoke_result_t<Work>> result;
    execute([&] { result.emplace(work()); });
    return std::move(result).value();
  }

 private:
  void execute(const std::function<void()>& work);
  void serve(const std::stop_token& stop, int threads);

  std::mutex mutex_;
  std::condition_variable_any has_job_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::jthread thread_;  ///< last, so that it stops before the rest goes
};

}  // namespace editgauge::aten
