#pragma once

#include <map>
#include <optional>
#include <span>
#include <variant>

#include "registry/registered.hpp"

namespace editgauge {

using PythonPlugin = std::variant<std::monostate, RegisteredPipe, RegisteredPreparer>;

/// What the registry gains in a Python process. Any thread may call it.
class PythonHost {
 public:
  virtual ~PythonHost() = default;

  /// Imports `module:name` from the folders or the installed packages, or else the entry point of that name, if any.
  [[nodiscard]] virtual PythonPlugin find(const std::string& key,
                                          std::span<const std::filesystem::path> folders) const = 0;

  /// The `module:name` of each entry point. Nothing is imported.
  [[nodiscard]] virtual std::map<std::string, std::string> entry_points() const = 0;

  /// False once Python code has run that no digest covers.
  [[nodiscard]] virtual bool may_cache() const = 0;

  /// A wheel has a folder of back ends for each release of PyTorch. This is the one for the installed release.
  [[nodiscard]] virtual std::optional<std::filesystem::path> backend_folder() const = 0;

  /// Called before a plugin that links LibTorch is opened. Throws if the process has no LibTorch that fits.
  virtual void prepare_libtorch() const = 0;
};

/// Null outside Python. The package sets it when it is imported.
inline const PythonHost*& python_host() {
  static const PythonHost* host = nullptr;
  return host;
}

inline bool is_python_name(std::string_view key) { return key.find(':') != std::string_view::npos; }

}  // namespace editgauge
