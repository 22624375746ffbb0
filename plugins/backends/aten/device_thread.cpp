#include "aten/device_thread.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <unistd.h>

#include <editgauge/process.hpp>
#include <map>

namespace editgauge::aten {

std::shared_ptr<DeviceThread> DeviceThread::of(const Placement& placement) {
  static std::mutex mutex;
  // By process too, since one that was forked has its parent's objects without their threads.
  static std::map<std::tuple<pid_t, std::string, int>, std::weak_ptr<DeviceThread>> living;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<DeviceThread>& known = living[{::getpid(), placement.device.str(), placement.threads}];
  std::shared_ptr<DeviceThread> thread = known.lock();
  // After a fault in a kernel, CUDA answers every call of the process with that fault.
  const auto probe = [device = placement.device] {
    if (device.is_cuda()) c10::impl::VirtualGuardImpl(at::kCUDA).getStream(device).query();
  };
  if (!thread) known = thread = std::make_shared<DeviceThread>(placement.threads, placement.teams(), probe);
  return thread;
}

DeviceThread::DeviceThread(int threads, int teams, std::function<void()> probe) : probe_(std::move(probe)) {
  for (int team = 0; team < teams; ++team)
    leaders_.emplace_back([=, this](const std::stop_token& stop) { serve(stop, (threads + team) / teams); });
}

void DeviceThread::execute(const std::function<void()>& work) {
  const auto probed = [&] {
    try {
      work();
    } catch (...) {
      require_device();
      throw;
    }
    require_device();
  };
  std::future<void> done;
  {
    const std::scoped_lock lock(mutex_);
    done = jobs_.emplace_back(probed).get_future();
  }
  has_job_.notify_one();
  await(std::move(done));
}

void DeviceThread::require_device() const try { probe_(); } catch (const c10::Error& fault) {
  const std::string_view cause = fault.what_without_backtrace();
  give_up_process(fmt::format("lost its GPU ({})", cause.substr(0, cause.find('\n'))));
}

void DeviceThread::serve(const std::stop_token& stop, int threads) {
  const c10::InferenceMode inference;
  const at::NoTF32Guard whatever_the_process_has_set;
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
