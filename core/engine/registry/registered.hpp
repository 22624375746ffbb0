#pragma once

#include <editgauge/plugin.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// A metric of this name stands for any that an entry asks for.
inline constexpr std::string_view any_metric = "*";

struct PythonSource {
  std::string digest;   ///< of all its code, for the cache
  std::string version;  ///< of the user's own code, for `compare`. Empty if there is none
  bool is_thread_safe = false;
};

template <class Declaration>
struct Registered {
  Declaration declaration;
  ComponentFactory make;
  std::filesystem::path library;
  std::optional<PythonSource> python{};
};

using RegisteredPipe = Registered<PipeDeclaration>;
using RegisteredPreparer = Registered<PreparerDeclaration>;

template <class Declaration>
std::vector<Declaration> declarations_of(const std::vector<Registered<Declaration>>& all) {
  std::vector<Declaration> declarations;
  for (const auto& one : all) declarations.push_back(one.declaration);
  return declarations;
}

}  // namespace editgauge
