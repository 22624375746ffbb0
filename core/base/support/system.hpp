#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace editgauge {

/// An empty variable counts as unset.
std::optional<std::string> environment_variable(const std::string& name);

std::filesystem::path home_folder();

/// XDG_CACHE_HOME, or else ~/.cache.
std::filesystem::path cache_home();

/// To a hundredth of a second. It includes the loading of libraries before main.
double seconds_since_process_start();

/// The most memory that this process has had resident.
std::uint64_t peak_memory_bytes();

/// One line about the exception being handled, whatever its type. Call it inside a `catch`.
std::string describe_current_exception();

}  // namespace editgauge
