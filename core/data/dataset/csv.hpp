#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

struct CsvRecord {
  std::vector<std::string> cells;
  std::size_t length = 0;  ///< of its text, with the line end
};

/// The record that starts the text. RFC 4180, but for any separator, and forgiving of spaces around cells and of quotes
/// inside them. Nothing if a quote would swallow the rows after it.
std::optional<CsvRecord> first_csv_record(std::string_view text, char separator);

}  // namespace editgauge
