#include <algorithm>
#include <editgauge/error.hpp>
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
  CsvReader body;
  char separator;
};

/// The header is the first line with a `ref` column, and the separator is whichever makes it so.
Table find_table(std::string_view text, const std::string& file) {
  for (std::size_t line = 1; line <= most_lines_above_header && !text.empty(); ++line) {
    for (const char separator : {'\t', ';', ',', '|'}) {
      CsvReader reader(text, separator, file, line);
      try {
        const auto header = reader.next();
        const auto is_ref = [](const std::string& name) { return own_field(name) == "ref"; };
        if (header && (header->cells.size() > 1 || separator == '|') && std::ranges::any_of(header->cells, is_ref)) {
          return {header->cells, reader, separator == '|' && header->cells.size() == 1 ? ',' : separator};
        }
      } catch (const Error&) {
        continue;  // A title may hold a lone quote.
      }
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  throw Error(
      "{}: it is not JSON, and as CSV it has no header with a 'ref' column; start it with a line such as "
      "key,ref,edited,coords",
      file);
}

bool is_corner(const std::string& name) {
  return std::ranges::find(corner_fields, own_field(name).value_or("")) != corner_fields.end();
}

/// Decides whether "1,234" and "1.234" are fractions, from the file's numbers that can be read in only one way.
class DecimalMarks {
 public:
  explicit DecimalMarks(Table table) : separator_(table.separator) {
    std::vector<bool> corners;
    for (const std::string& name : table.names) corners.push_back(is_corner(name));
    if (std::ranges::count(corners, true) == 0) return;
    while (const auto record = table.body.next()) {
      for (std::size_t i = 0; i < std::min(record->cells.size(), corners.size()); ++i) {
        const std::string& cell = record->cells[i];
        const std::size_t mark = cell.find_last_of(".,");
        if (corners[i] && mark != std::string::npos && !could_be_thousands(cell)) certain_.insert(cell[mark]);
      }
    }
  }

  [[nodiscard]] bool is_ambiguous(const std::string& cell) const {
    if (!could_be_thousands(cell)) return false;
    const char mark = cell[cell.size() - 4];
    // Where semicolons separate cells, points separate thousands.
    const bool is_usual = mark == '.' && separator_ != ';';
    return certain_.empty() ? !is_usual : certain_ != std::set{mark};
  }

 private:
  static bool could_be_thousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t mark = cell.find_first_not_of("0123456789");
    return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' &&
           (cell[mark] == '.' || cell[mark] == ',') && parse_number<unsigned>(cell.substr(mark + 1));
  }

  char separator_;
  std::set<char> certain_;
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

void read_table_rows(std::string_view text, const std::string& file, const RowSink& sink) {
  Table table = find_table(text, file);
  refuse_repeated_names(table, file);
  const DecimalMarks marks(table);
  while (const auto record = table.body.next()) {
    if (record->cells == table.names) continue;  // Files that were joined have a header each.
    Row row{.line = record->line, .fields = Json::object()};
    for (std::size_t i = 0; i < record->cells.size(); ++i) {
      const std::string& cell = record->cells[i];
      if (i >= table.names.size()) {
        if (!cell.empty())
          row.fault = "it has more cells than the header; put quotes around a cell that holds the separator";
        continue;
      }
      const std::string& name = table.names[i];
      const bool is_index_of_pandas = name.empty() || name.starts_with("Unnamed: ");
      if (is_index_of_pandas || cell.empty()) continue;
      if (is_corner(name) && marks.is_ambiguous(cell)) {
        throw Error(
            "{}:{}: '{}' in the column {} could be a fraction or thousands; write it without a separator of "
            "thousands, or with another number of decimals",
            file, row.line, cell, name);
      }
      row.fields[name] = is_corner(name) ? corner_value(cell) : Json(cell);
    }
    sink(std::move(row));
  }
}

}  // namespace editgauge
