#include "host.hpp"

#include <dlfcn.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "components.hpp"
#include "declarations.hpp"
#include "registry/python_host.hpp"
#include "runner/instance.hpp"

namespace nb = nanobind;
namespace fs = std::filesystem;

namespace editgauge::python {
namespace {

fs::path own_library() {
  static const char marker = 0;
  Dl_info library{};
  ::dladdr(&marker, &library);
  return library.dli_fname;
}

PythonPlugin registered(const std::string& key, const nb::object& plugin) {
  const Json declared = Json::parse(nb::cast<std::string>(plugin.attr("declaration")));
  const PythonSource source{nb::cast<std::string>(plugin.attr("digest")), nb::cast<std::string>(plugin.attr("version")),
                            declared.at("thread_safe")};
  const bool has_sam = declared.at("has_sam");
  if (declared.contains("preparer")) {
    return RegisteredPreparer{preparer_from(key, declared), preparer_factory(hold(plugin), has_sam), own_library(),
                              source};
  }
  return RegisteredPipe{pipe_from(key, declared), pipe_factory(hold(plugin), has_sam), own_library(), source};
}

/// Each call goes to the function of its name in editgauge/_host.py.
class Host final : public PythonHost {
 public:
  [[nodiscard]] PythonPlugin find(const std::string& key, std::span<const fs::path> folders) const override {
    PythonPlugin found;
    with_context(key, [&] {
      with_python([&](nb::handle host) {
        const nb::object plugin = host.attr("find")(key, std::vector(folders.begin(), folders.end()));
        if (!plugin.is_none()) found = registered(key, plugin);
      });
    });
    return found;
  }

  [[nodiscard]] std::map<std::string, std::string> entry_points() const override {
    return answer_of<std::map<std::string, std::string>>("entry_points");
  }

  [[nodiscard]] std::optional<fs::path> backend_folder() const override {
    return answer_of<std::optional<fs::path>>("backend_folder");
  }

  [[nodiscard]] bool may_cache() const override { return answer_of<bool>("may_cache"); }

  void prepare_libtorch() const override {
    with_python([](nb::handle host) { host.attr("prepare_libtorch")(); });
  }

 private:
  template <class Answer>
  static Answer answer_of(const char* function) {
    return with_python([&](nb::handle host) { return nb::cast<Answer>(host.attr(function)()); });
  }
};

}  // namespace

void become_host() {
  static const Host host;
  python_host() = &host;
}

}  // namespace editgauge::python
