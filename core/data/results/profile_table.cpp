#include "results/profile_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "process/profile.hpp"
#include "results/table.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {

std::string profile_table(std::size_t pairs) {
  const std::vector<StageTime> stages = stage_times();
  double total = 0;
  for (const StageTime& stage : stages) total += stage.seconds;

  Table table{{"stage", "first at", "seconds", "share", "ms a pair"}};
  for (const auto& [name, seconds, first_at] : stages) {
    table.push_back({one_line(name), fmt::format("{:.2f}", first_at), fmt::format("{:.3f}", seconds),
                     fmt::format("{:.1f}%", 100 * seconds / total),
                     fmt::format("{:.1f}", 1000 * seconds / static_cast<double>(std::max<std::size_t>(pairs, 1)))});
  }
  return align(table, "lrrrr") +
         fmt::format("Stages overlap. The process took {:.2f} s, and {} MiB of memory at most.\n",
                     seconds_since_process_start(), peak_memory_bytes() >> 20);
}

}  // namespace editgauge
