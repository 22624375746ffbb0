#pragma once

#include <string>
#include <vector>

namespace editgauge::cli {

/// The whole program, for the words after its name. It sets up the process as its own, and gives the exit status.
int run_program(const std::vector<std::string>& words);

}  // namespace editgauge::cli
