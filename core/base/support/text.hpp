#pragma once

#include <charconv>
#include <cstddef>
#include <editgauge/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Of ASCII's letters, digits and '_', and after the first character also '-' and '.'.
bool is_plain_name(std::string_view name);

/// Keeps empty pieces.
std::vector<std::string> split(std::string_view text, char separator);

/// The whole text as a number, whatever the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Insertions, deletions, substitutions and swaps of neighbours. Letter case is ignored.
std::size_t edit_distance(std::string_view first, std::string_view second);

/// "Did you mean 'x'? Choices: x, y.", without the question if nothing comes close.
std::string suggest(std::string_view given, std::span<const std::string> known);

/// With '?' for every control character but the line break, so that users' text cannot command a terminal.
std::string printable(std::string_view text);

/// The same, with spaces for line breaks.
std::string one_line(std::string_view text);

/// Cut after at most `bytes`, between two characters, with "…" for the rest.
std::string shortened(std::string_view text, std::size_t bytes);

/// "1 pair", "2 pairs".
std::string counted(std::size_t count, std::string_view noun);

/// Never throws: bytes that are not UTF-8, which a path or a plugin's message may hold, become U+FFFD.
std::string to_text(const Json& json, int indent = -1);

/// With U+FFFD for the bytes that are not UTF-8.
std::string as_utf8(std::string_view text);

/// JSON that can stand inside an HTML script element, since it has no '<' that could end that.
std::string to_script_text(const Json& json);

/// A string without its quotes, and any other value as JSON.
std::string plain_text(const Json& json);

/// Null if it has no such member, or is no object.
Json member_or_null(const Json& json, const std::string& key);

}  // namespace editgauge
