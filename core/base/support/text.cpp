#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace editgauge {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

bool is_plain_name(std::string_view name) {
  const std::string lowered = lower_case(name);
  return lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos && !name.empty() &&
         name.find_first_of("-.") != 0;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.emplace_back(text);
  return pieces;
}

std::size_t edit_distance(std::string_view first, std::string_view second) {
  const std::string from = lower_case(first);
  const std::string to = lower_case(second);
  // The last three rows of the usual table.
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::string suggest(std::string_view given, std::span<const std::string> known) {
  if (known.empty()) return "There are none to choose from.";
  // A name's first words are easily left out.
  const auto distance = [&](const std::string& name) {
    return name.ends_with(fmt::format("_{}", given)) ? std::size_t{2} : edit_distance(given, name);
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const bool close = 2 * distance(nearest) <= std::max(given.size(), nearest.size());
  const std::string question = close ? fmt::format("Did you mean '{}'? ", nearest) : "";
  return fmt::format("{}Choices: {}.", question, fmt::join(known, ", "));
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; }, '?');
  return safe;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  return fmt::format("{}…", text.substr(0, bytes));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string plain_text(const Json& json) { return json.is_string() ? json.get<std::string>() : to_text(json); }

Json member_or_null(const Json& json, const std::string& key) { return json.contains(key) ? json.at(key) : Json(); }

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_utf8(std::string_view text) { return Json::parse(to_text(text)); }

std::string to_script_text(const Json& json) {
  return fmt::format("{}", fmt::join(split(to_text(json), '<'), "\\u003c"));
}

}  // namespace editgauge
