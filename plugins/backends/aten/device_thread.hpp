#pragma once

#include <condition_variable>
#include <deque>
#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <vector>

#include "aten/placement.hpp"

namespace editgauge::aten {

/// Does all of one device's tensor work, a job at a time for each of its teams. Were the scoring threads to call ATen
/// themselves, each would start its own team of OpenMP threads and keep its own activations.
class DeviceThread {
 public:
  /// Models on one device share it.
  static std::shared_ptr<DeviceThread> of(const Placement& placement);

  /// `probe` runs after each job, and throws LibTorch's error if the device is lost.
  DeviceThread(int threads, int teams, std::function<void()> probe = [] {});

  /// Waits for `work()`, which runs in inference mode. LibTorch's errors arrive as Error, without their backtraces.
  template <class Work>
  auto run(Work work) {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      execute(work);
    } else {
      std::optional<std::invoke_result_t<Work>> result;
      execute([&] { result.emplace(work()); });
      return std::move(result).value();
    }
  }

 private:
  void execute(const std::function<void()>& work);
  void require_device() const;
  void serve(const std::stop_token& stop, int threads);

  std::function<void()> probe_;
  std::mutex mutex_;
  std::condition_variable_any has_job_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::vector<std::jthread> leaders_;  ///< last, so that they stop before the rest goes
};

/// Waits for what a device's thread has promised, as DeviceThread::run does.
template <class Result>
Result await(std::future<Result> promised) {
  const Stage stage(Stage::waiting);
  try {
    return promised.get();
  } catch (const c10::Error& fault) {
    throw Error("LibTorch: {}", fault.what_without_backtrace());
  }
}

}  // namespace editgauge::aten
