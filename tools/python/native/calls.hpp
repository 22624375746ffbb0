#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <editgauge/error.hpp>
#include <memory>
#include <tuple>

namespace editgauge::python {

/// A Python object that any thread may copy and drop.
using Handle = std::shared_ptr<nanobind::object>;

inline Handle hold(nanobind::object object) {
  return {new nanobind::object(std::move(object)), [](const nanobind::object* held) {
            if (!nanobind::is_alive()) return;
            const nanobind::gil_scoped_acquire gil;
            delete held;
          }};
}

/// Runs `work` with the GIL, from any thread, and gives it the module editgauge._host. What Python raises comes out as
/// an Error.
template <class Work>
auto with_python(Work work) {
  const nanobind::gil_scoped_acquire gil;
  const nanobind::module_ host = nanobind::module_::import_("editgauge._host");
  try {
    return work(host);
  } catch (const nanobind::python_error& fault) {
    std::ignore = fault.what();  // Before Python 3.12, only this makes value() an exception, with its traceback.
    throw Error(nanobind::cast<std::string>(host.attr("describe")(fault.value())));
  } catch (const abi::__forced_unwind&) {
    // Python ends such a thread when it exits, and unwinding it any further would abort the process.
    while (true) ::pause();
  }
}

}  // namespace editgauge::python
