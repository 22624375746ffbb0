#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace editgauge {

/// An empty variable counts as unset.
std::optional<std::string> environment_variable(const std::string& name);

std::filesystem::path home_folder();

/// XDG_CACHE_HOME, or else ~/.cache.
std::filesystem::path cache_home();

/// How many cores this process may run on.
int available_cores();

/// One line about the exception being handled, whatever its type. Call it inside a `catch`.
std::string describe_current_exception();

}  // namespace editgauge
