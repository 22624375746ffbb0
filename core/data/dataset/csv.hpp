#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

struct CsvRecord {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// RFC 4180, but for any separator, and forgiving of spaces around cells and of quotes inside them.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator, std::string file, std::size_t first_line = 1)
      : rest_(text), separator_(separator), file_(std::move(file)), line_(first_line) {}

  /// Skips records whose cells are all empty. Throws for a quote that would swallow the rows after it.
  std::optional<CsvRecord> next();

 private:
  std::string cell();
  std::string quoted_cell();
  std::string_view bare_text();

  std::string_view rest_;
  char separator_;
  std::string file_;
  std::size_t line_;
};

}  // namespace editgauge
