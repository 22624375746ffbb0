#include "aten/device_thread.hpp"

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include <editgauge/error.hpp>
#include <map>

namespace editgauge::aten {

std::shared_ptr<DeviceThread> DeviceThread::of(at::Device device, int threads) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, std::weak_ptr<DeviceThread>> living;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<DeviceThread>& known = living[{device.str(), threads}];
  std::shared_ptr<DeviceThread> thread = known.lock();
  if (!thread) known = thread = std::make_shared<DeviceThread>(threads);
  return thread;
}

DeviceThread::DeviceThread(int threads)
    : thread_([this, threads](const std::stop_token& stop) { serve(stop, threads); }) {}

void DeviceThread::execute(const std::function<void()>& work) {
  std::future<void> done;
  {
    const std::scoped_lock lock(mutex_);
    done = jobs_.emplace_back(work).get_future();
  }
  has_job_.notify_one();
  try {
    done.get();
  } catch (const c10::Error& fault) {
    throw Error("LibTorch: {}", fault.what_without_backtrace());
  }
}

void DeviceThread::serve(const std::stop_token& stop, int threads) {
  at::set_num_threads(threads);
  const c10::InferenceMode inference;
  std::unique_lock lock(mutex_);
  while (has_job_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace editgauge::aten
