#pragma once

#include <string>
#include <vector>

namespace editgauge {

struct StageTime {
  std::string name;
  double seconds = 0;   ///< summed over the threads
  double first_at = 0;  ///< seconds after the process started
};

/// Makes every Stage count from now on, in this process and those that it forks.
void start_profile();

/// In the order in which they first began.
std::vector<StageTime> stage_times();

}  // namespace editgauge
