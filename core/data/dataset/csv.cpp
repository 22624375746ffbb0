#include "dataset/csv.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "support/text.hpp"

namespace editgauge {

std::optional<CsvRecord> CsvReader::next() {
  while (!rest_.empty()) {
    CsvRecord record{.line = line_};
    for (bool more = true; more;) {
      record.cells.push_back(cell());
      more = rest_.starts_with(separator_);
      rest_.remove_prefix(std::min<std::size_t>(1, rest_.size()));
    }
    ++line_;
    if (!std::ranges::all_of(record.cells, &std::string::empty)) return record;
  }
  return std::nullopt;
}

std::string CsvReader::cell() {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  if (rest_.starts_with("=\"")) rest_.remove_prefix(1);  // ="007" is how people keep Excel from dropping zeros.
  return rest_.starts_with('"') ? quoted_cell() : std::string(trim(bare_text()));
}

std::string_view CsvReader::bare_text() {
  const std::string_view text = rest_.substr(0, rest_.find_first_of(std::string{separator_, '\n'}));
  rest_.remove_prefix(text.size());
  return text;
}

std::string CsvReader::quoted_cell() {
  const auto stray_quote = [&] {
    return Error(
        "{}:{}: a quote opens a cell and never closes it; put quotes around the whole cell, and double those inside",
        file_, line_);
  };
  std::string text;
  do {
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) throw stray_quote();
    text += rest_.substr(0, end);  // With its first quote: the opening one, or the second of two.
    rest_.remove_prefix(end + 1);
  } while (rest_.starts_with('"'));

  const auto breaks = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  const std::string_view after = bare_text();
  if (!trim(after).empty() && breaks > 0) throw stray_quote();
  line_ += breaks;
  // If text follows, the quotes were part of it, as in: "Open" becomes "Closed"
  return trim(after).empty() ? text.substr(1) : std::string(trim(text + '"' + std::string(after)));
}

}  // namespace editgauge
