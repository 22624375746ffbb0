#include "dataset/csv.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace editgauge {
namespace {

std::string_view take_bare_text(std::string_view& rest, char separator) {
  const std::string_view text = rest.substr(0, rest.find_first_of(std::string{separator, '\n'}));
  rest.remove_prefix(text.size());
  return text;
}

std::optional<std::string> take_cell(std::string_view& rest, char separator) {
  while (rest.starts_with(' ')) rest.remove_prefix(1);
  if (rest.starts_with("=\"")) rest.remove_prefix(1);  // ="007" is how people keep Excel from dropping zeros.
  if (!rest.starts_with('"')) return std::string(trim(take_bare_text(rest, separator)));

  std::string text;
  while (rest.starts_with('"')) {
    const std::size_t end = rest.find('"', 1);
    if (end == std::string_view::npos) return std::nullopt;
    text += rest.substr(0, end);  // With its first quote: the opening one, or the second of two.
    rest.remove_prefix(end + 1);
  }
  const std::string_view after = take_bare_text(rest, separator);
  if (trim(after).empty()) return text.substr(1);
  // If text follows, the quotes were part of it, as in: "Open" becomes "Closed"
  if (text.find('\n') != std::string::npos) return std::nullopt;
  return std::string(trim(text + '"' + std::string(after)));
}

}  // namespace

std::optional<CsvRecord> first_csv_record(std::string_view text, char separator) {
  CsvRecord record;
  std::string_view rest = text;
  for (bool more = true; more; rest.remove_prefix(std::min<std::size_t>(1, rest.size()))) {
    auto cell = take_cell(rest, separator);
    if (!cell) return std::nullopt;
    record.cells.push_back(std::move(*cell));
    more = rest.starts_with(separator);
  }
  record.length = text.size() - rest.size();
  return record;
}

}  // namespace editgauge
