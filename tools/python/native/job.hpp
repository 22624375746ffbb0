#pragma once

#include <nanobind/nanobind.h>

#include <editgauge/json.hpp>
#include <editgauge/reporter.hpp>
#include <functional>
#include <future>
#include <string>

namespace editgauge::python {

/// Work on a thread of its own, without the GIL. A model cannot be stopped halfway, so this is how a call
/// obeys Ctrl-C: its caller stops waiting, and the work, which must own all that it uses, ends by itself.
class Job {
 public:
  explicit Job(std::function<Json()> work);

  /// The result as JSON text, or what the work threw. It waits without the GIL, runs Python's signal handlers, and
  /// logs what reporter() has heard.
  std::string wait();

 private:
  std::shared_future<std::string> result_;
};

/// For any thread.
Reporter& reporter();

void bind_job(nanobind::module_& module);

}  // namespace editgauge::python
