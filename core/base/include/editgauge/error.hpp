#pragma once

#include <fmt/format.h>

#include <concepts>
#include <stdexcept>
#include <string>
#include <utility>

namespace editgauge {

/// A fault that the user can mend. Its message names the file, the cause and the cure.
class Error : public std::runtime_error {
 public:
  /// A template, so that a literal is still taken for a format.
  template <std::same_as<std::string> Text>
  explicit Error(const Text& message) : std::runtime_error(message) {}

  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// A fault that every later pair would meet too, such as a server that is down. It stops the run, and makes no null.
class FatalError : public Error {
 public:
  using Error::Error;
};

}  // namespace editgauge
