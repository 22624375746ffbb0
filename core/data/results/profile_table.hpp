#pragma once

#include <cstddef>
#include <string>

namespace editgauge {

/// What `run --profile` prints: the time of each stage so far, then the process's whole time and its peak memory.
std::string profile_table(std::size_t pairs);

}  // namespace editgauge
