#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace editgauge {

/// A fault that the user can mend. Its message names the file, the cause and the cure.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace editgauge
