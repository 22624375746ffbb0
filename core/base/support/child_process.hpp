#pragma once

#include <functional>
#include <string>

namespace editgauge {

/// Runs `work` in a forked process and gives the first 4,095 bytes of its text. Throws what it throws, as an Error, and
/// also if it crashes or takes more than `seconds`, unless that is 0. This process must not have other threads.
std::string in_child_process(const std::function<std::string()>& work, double seconds = 0);

}  // namespace editgauge
