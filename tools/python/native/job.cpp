#include "job.hpp"

#include <nanobind/stl/string.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <editgauge/error.hpp>
#include <mutex>
#include <thread>
#include <vector>

#include "config/secrets.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace nb = nanobind;

namespace editgauge::python {
namespace {

using namespace std::chrono_literals;

/// Keeps messages until a thread that has the GIL comes by.
class Messages final : public Reporter {
 public:
  void note(std::string_view message) override { add("info", without_secrets(std::string(message))); }
  void warn(std::string_view message) override { add("warning", without_secrets(std::string(message))); }

  void log() {
    std::unique_lock lock(mutex_);
    const auto taken = std::exchange(waiting_, {});
    lock.unlock();
    for (const auto& [level, text] : taken)
      nb::module_::import_("logging").attr("getLogger")("editgauge").attr(level)("%s", text);
  }

 private:
  void add(const char* level, std::string_view message) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(level, as_utf8(printable(message)));
  }

  std::mutex mutex_;
  std::vector<std::pair<const char*, std::string>> waiting_;
};

Messages& messages() {
  static Messages all;
  return all;
}

std::atomic<int> running = 0;

/// Once Python has finished, LibTorch's destructors would run under the feet of work that was left behind.
void leave_before_destructors() {
  if (running == 0) return;
  ::on_exit(
      [](int status, void* /*unused*/) {
        std::fflush(nullptr);
        ::_exit(status);
      },
      nullptr);
}

}  // namespace

Job::Job(std::function<Json()> work) {
  std::promise<std::string> promise;
  result_ = promise.get_future().share();
  ++running;
  std::thread([work = std::move(work), promise = std::move(promise)]() mutable {
    std::string text;
    std::exception_ptr fault;
    try {
      text = to_text(work());
    } catch (...) {
      fault = std::make_exception_ptr(Error(as_utf8(without_secrets(describe_current_exception()))));
    }
    work = nullptr;  // It may be the last owner of a model.
    --running;
    fault ? promise.set_exception(fault) : promise.set_value(std::move(text));
  }).detach();
}

std::string Job::wait() {
  for (bool is_done = false; !is_done;) {
    {
      const nb::gil_scoped_release released;
      is_done = result_.wait_for(50ms) == std::future_status::ready;
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    messages().log();
  }
  return result_.get();
}

Reporter& reporter() { return messages(); }

void bind_job(nb::module_& module) {
  nb::class_<Job>(module, "Job").def("wait", &Job::wait);
  Py_AtExit(leave_before_destructors);
}

}  // namespace editgauge::python
