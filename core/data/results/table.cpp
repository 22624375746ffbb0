#include "results/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace editgauge {
namespace {

std::size_t characters_in(const std::string& text) {
  const auto continues_a_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_a_character));
}

}  // namespace

std::string align(const Table& table, std::string_view sides) {
  std::vector<std::size_t> widths(sides.size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), characters_in(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      line += (sides[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += one_line(line.substr(0, line.find_last_not_of(' ') + 1)) + '\n';
  }
  return text;
}

static std::string without_final_point(std::string number) {
  if (number.ends_with('.')) number.pop_back();
  return number;
}

std::string format_score(double value) { return without_final_point(fmt::format("{:#.4g}", value)); }

std::string format_change(double change) {
  return change == 0 ? "0" : without_final_point(fmt::format("{:+#.3g}", change));
}

std::string format_change(const Range& interval) {
  return fmt::format("{} to {}", format_change(interval.lowest), format_change(interval.highest));
}

}  // namespace editgauge
