#include "ranking/roster.hpp"

#include <algorithm>
#include <ranges>

#include "compare/ruler.hpp"

namespace editgauge {
namespace {

bool is_measured_alike(const StoredRun& earlier, const StoredRun& last) {
  const auto has_alike = [&](const Column& column) {
    return earlier.column(column.name) && entry_changes(earlier, last, column.name).empty();
  };
  return std::ranges::all_of(last.columns, has_alike) && input_changes(earlier, last, join(earlier, last)).empty();
}

}  // namespace

Roster::Roster(std::span<const StoredRun> runs) : columns(runs.back().columns) {
  std::set<std::string_view> taken;
  for (const StoredRun& run : runs | std::views::reverse) {
    std::set<std::string_view> editors = run.editors();
    if (&run != &runs.back()) {
      std::erase_if(editors, [&](std::string_view editor) { return editor.empty() || taken.contains(editor); });
      if (editors.empty()) continue;
      if (!is_measured_alike(run, runs.back())) {
        left_out.push_back(&run);
        continue;
      }
    }
    for (std::size_t index = 0; index < run.pairs.size(); ++index) {
      if (editors.contains(run.pairs[index].editor)) listings.push_back({&run, index});
    }
    taken.merge(editors);
  }
}

}  // namespace editgauge
