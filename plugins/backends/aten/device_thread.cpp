#include "aten/device_thread.hpp"

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <unistd.h>

#include <map>

namespace editgauge::aten {

std::shared_ptr<DeviceThread> DeviceThread::of(const Placement& placement) {
  static std::mutex mutex;
  // By process too, since one that was forked has its parent's objects without their threads.
  static std::map<std::tuple<pid_t, std::string, int>, std::weak_ptr<DeviceThread>> living;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<DeviceThread>& known = living[{::getpid(), placement.device.str(), placement.threads}];
  std::shared_ptr<DeviceThread> thread = known.lock();
  if (!thread) known = thread = std::make_shared<DeviceThread>(placement.threads, placement.teams());
  return thread;
}

DeviceThread::DeviceThread(int threads, int teams) {
  for (int team = 0; team < teams; ++team)
    leaders_.emplace_back([=, this](const std::stop_token& stop) { serve(stop, (threads + team) / teams); });
}

void DeviceThread::execute(const std::function<void()>& work) {
  std::future<void> done;
  {
    const std::scoped_lock lock(mutex_);
    done = jobs_.emplace_back(work).get_future();
  }
  has_job_.notify_one();
  await(std::move(done));
}

void DeviceThread::serve(const std::stop_token& stop, int threads) {
  const c10::InferenceMode inference;
  std::unique_lock lock(mutex_);
  // A thread's first use of ATen would otherwise give it the number that any thread last set.
  const int usual = at::get_num_threads();
  at::set_num_threads(threads);
  // That also set it for threads to come, which in a Python program are PyTorch's.
  std::thread(at::set_num_threads, usual).join();
  while (has_job_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace editgauge::aten
