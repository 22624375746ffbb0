#include <algorithm>
#include <editgauge/error.hpp>
#include <map>
#include <set>

#include "dataset/csv.hpp"
#include "dataset/fields.hpp"
#include "dataset/rows.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_lines_above_header = 50;

struct Table {
  std::vector<std::string> names;
  char separator;
};

/// The header is the first line with the wanted column, and the separator is whichever makes it so.
Table find_table(TextReader& text, const TableHeader& wanted) {
  for (; text.line() <= most_lines_above_header && !text.window().empty(); text.skip_line()) {
    for (const char separator : {'\t', ';', ',', '|'}) {
      const auto header = first_csv_record(text.window(), separator);
      const auto is_wanted = [&](const std::string& name) {
        return own_field(name) == wanted.column || lower_case(trim(name)) == wanted.column;
      };
      if (!header || (header->cells.size() == 1 && separator != '|') || std::ranges::none_of(header->cells, is_wanted))
        continue;
      text.skip(header->length);
      return {header->cells, header->cells.size() == 1 ? ',' : separator};
    }
  }
  throw Error("{}: it is not JSON, and as CSV it has no header with a '{}' column; start it with a line such as {}",
              text.name(), wanted.column, wanted.example);
}

std::vector<std::string> take_cells(TextReader& text, char separator) {
  auto record = first_csv_record(text.window(), separator);
  while (!record && text.widen()) record = first_csv_record(text.window(), separator);
  if (!record) {
    throw Error(
        "{}:{}: a quote opens a cell and never closes it; put quotes around the whole cell, and double those inside",
        text.name(), text.line());
  }
  text.skip(record->length);
  return std::move(record->cells);
}

bool is_corner(const std::string& name) {
  return std::ranges::find(corner_fields, own_field(name).value_or("")) != corner_fields.end();
}

/// Decides whether "1,234" and "1.234" are fractions, from the file's numbers that can be read in only one way.
class DecimalMarks {
 public:
  void note(const std::string& cell, const std::string& column, std::size_t line) {
    const std::size_t mark = cell.find_last_of(".,");
    if (mark == std::string::npos) return;
    if (could_be_thousands(cell)) {
      first_doubts_.try_emplace(cell[mark], fmt::format("{}: '{}' in the column {}", line, cell, column));
    } else {
      certain_.insert(cell[mark]);
    }
  }

  void refuse_ambiguity(char separator, const std::string& file) const {
    for (const auto& [mark, doubt] : first_doubts_) {
      // Where semicolons separate cells, points separate thousands.
      if (certain_.empty() ? mark == '.' && separator != ';' : certain_ == std::set{mark}) continue;
      throw Error(
          "{}:{} could be a fraction or thousands; write it without a separator of thousands, or with another number "
          "of decimals",
          file, doubt);
    }
  }

 private:
  static bool could_be_thousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t mark = cell.find_first_not_of("0123456789");
    return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' &&
           (cell[mark] == '.' || cell[mark] == ',') && parse_number<unsigned>(cell.substr(mark + 1));
  }

  std::set<char> certain_;
  std::map<char, std::string> first_doubts_;
};

/// As text if it is no number, for the row's reader to complain about.
Json corner_value(const std::string& cell) {
  std::string plain = cell;
  if (const std::size_t mark = cell.find_last_of(".,"); mark != std::string::npos) {
    std::erase(plain, cell[mark] == ',' ? '.' : ',');  // With both, the last is the decimal mark.
    std::ranges::replace(plain, ',', '.');
  }
  const std::optional<double> number = parse_number<double>(plain);
  return number && std::isfinite(*number) ? Json(*number) : Json(cell);
}

void refuse_repeated_names(const Table& table, const std::string& file) {
  std::set<std::string_view> seen;
  for (const std::string& name : table.names) {
    if (!name.empty() && !seen.insert(name).second)
      throw Error("{}: two columns are called '{}'; rename or remove one", file, name);
  }
}

}  // namespace

void read_table_rows(TextReader& text, const TableHeader& header, const RowSink& sink) {
  const Table table = find_table(text, header);
  refuse_repeated_names(table, text.name());
  DecimalMarks marks;
  while (!text.window().empty()) {
    Row row{.line = text.line(), .fields = Json::object()};
    const std::vector<std::string> cells = take_cells(text, table.separator);
    // Files that were joined have a header each.
    if (cells == table.names || std::ranges::all_of(cells, &std::string::empty)) continue;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string& cell = cells[i];
      if (i >= table.names.size()) {
        if (!cell.empty())
          row.fault = "it has more cells than the header; put quotes around a cell that holds the separator";
        continue;
      }
      const std::string& name = table.names[i];
      const bool is_index_of_pandas = name.empty() || name.starts_with("Unnamed: ");
      if (is_index_of_pandas || cell.empty()) continue;
      if (is_corner(name)) marks.note(cell, name, row.line);
      row.fields[name] = is_corner(name) ? corner_value(cell) : Json(cell);
    }
    sink(std::move(row));
  }
  marks.refuse_ambiguity(table.separator, text.name());
}

}  // namespace editgauge
