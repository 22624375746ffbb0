#pragma once

#include <editgauge/plugin.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// A metric of this name stands for any that an entry asks for.
inline constexpr std::string_view any_metric = "*";

template <class Declaration>
struct Registered {
  Declaration declaration;
  ComponentFactory make;
  std::filesystem::path library;
  std::string source_digest{};  ///< of the code that the library runs for it, if that is not in the library
  bool is_thread_safe = true;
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
