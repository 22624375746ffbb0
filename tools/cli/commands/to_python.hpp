#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace editgauge::cli {

/// Thrown for a command that names Python code, in a process that is not Python's.
struct NeedsPython {};

/// These throw NeedsPython. The config is read ahead only if it is a file, since a stream can be read just once.
void require_python_for_key(const std::string& key);
void require_python_for_config(const std::filesystem::path& config, std::span<const std::string> overrides);

/// Replaces this process by the Python package's copy of the program.
[[noreturn]] void hand_over_to_python(const std::vector<std::string>& words);

}  // namespace editgauge::cli
