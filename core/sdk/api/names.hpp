#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <editgauge/error.hpp>
#include <editgauge/pipe.hpp>
#include <string>
#include <string_view>

namespace editgauge {

// How configs and run folders spell the SDK's enumerations, in the order of their values.

constexpr std::array<std::string_view, 3> spellings(Direction /*tag*/) { return {"higher", "lower", "none"}; }
constexpr std::array<std::string_view, 3> spellings(Scope /*tag*/) { return {"all", "edit_area", "unedit_area"}; }
constexpr std::array<std::string_view, 2> spellings(Role /*tag*/) { return {"edit", "keep"}; }
constexpr std::array<std::string_view, 2> spellings(NullKind /*tag*/) { return {"not_applicable", "failed"}; }
constexpr std::array<std::string_view, 11> spellings(OptionType /*tag*/) {
  return {"boolean",      "integer", "number", "numbers", "text",  "path",
          "path_or_name", "group",   "texts",  "groups",  "secret"};
}

template <class Enumeration>
std::string name_of(Enumeration value) {
  return std::string(spellings(value).at(static_cast<std::size_t>(value)));
}

template <class Enumeration>
Enumeration named(std::string_view name) {
  const auto names = spellings(Enumeration{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error("'{}' is not known here", name);
  return static_cast<Enumeration>(found - names.begin());
}

}  // namespace editgauge
