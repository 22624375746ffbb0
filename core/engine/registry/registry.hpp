#pragma once

#include <editgauge/plugin.hpp>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dataset/readers.hpp"
#include "registry/manifest.hpp"
#include "registry/python_host.hpp"

namespace editgauge {

/// The pipes, preparers, readers and back ends of every plugin that can be found. A library that cannot be loaded does
/// not stop the others; it becomes one of the problems(), and part of the error when something is then not found.
class Registry {
 public:
  /// Looks in `folders`, then in EDITGAUGE_PLUGIN_PATH, then among the built-in plugins.
  explicit Registry(std::span<const std::filesystem::path> folders = {});

  [[nodiscard]] const std::vector<RegisteredPipe>& pipes() const { return pipes_; }
  [[nodiscard]] const std::vector<RegisteredPreparer>& preparers() const { return preparers_; }
  [[nodiscard]] const std::vector<RegisteredReader>& readers() const { return readers_; }
  [[nodiscard]] const std::vector<RegisteredBackend>& backends() const { return backends_; }
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

  [[nodiscard]] bool has_preparer(const std::string& key, const std::filesystem::path& folder = ".") const;

  // These throw unless exactly one plugin offers what is asked for. A key that no library offers may be Python's. Its
  // module is imported then, from `folder` first, so only one thread may ask at a time.
  [[nodiscard]] const RegisteredPipe& pipe(const std::string& key, const std::filesystem::path& folder = ".") const;
  [[nodiscard]] const RegisteredPreparer& preparer(const std::string& key,
                                                   const std::filesystem::path& folder = ".") const;
  [[nodiscard]] std::string backend_key_for(const std::string& interface, const Checkpoint& checkpoint) const;

  /// The back end whose manifest claims a file of this name, or null.
  [[nodiscard]] const RegisteredBackend* claimant_of(const std::string& interface,
                                                     const std::filesystem::path& file) const;

  /// Throws if a back end that lists tensors is given no checkpoint, or one that it does not know and another does.
  void require_fit(const RegisteredBackend& chosen, const std::optional<Checkpoint>& checkpoint) const;

  [[nodiscard]] const RegisteredBackend& listing(const std::string& interface, const std::string& key) const;

  /// Opens its library if that has not happened yet, so only one thread may call this at a time.
  const Backend& backend(const std::string& interface, const std::string& key);

 private:
  template <class Item>
  const Item& find(const std::vector<Item>& all, std::string_view kind, const std::string& key) const;
  [[nodiscard]] const PythonPlugin& in_python(const std::string& key, const std::filesystem::path& folder) const;
  void scan(const std::filesystem::path& folder);
  void add(const std::filesystem::path& library);
  void open_listed(const std::filesystem::path& library);
  [[nodiscard]] std::vector<std::string> backend_keys(const std::string& interface) const;
  [[nodiscard]] std::string with_problems(std::string message) const;

  std::vector<RegisteredPipe> pipes_;
  std::vector<RegisteredPreparer> preparers_;
  std::vector<RegisteredReader> readers_;
  std::vector<RegisteredBackend> backends_;
  std::vector<std::string> problems_;
  std::vector<std::filesystem::path> seen_;
  std::vector<std::filesystem::path> users_folders_;
  mutable std::map<std::pair<std::string, std::filesystem::path>, PythonPlugin> imported_;
};

/// Those of a Registry that is made when one is first needed, which most datasets never do.
Readers readers_in(const std::vector<std::filesystem::path>& folders);

}  // namespace editgauge
