#include "dataset/rows.hpp"

namespace editgauge {

void read_rows(const std::filesystem::path& file, const TableHeader& header, const RowSink& sink) {
  TextReader text(file);
  const std::vector<std::string> start = first_lines(text, 1);
  if (!start.empty() && (start[0].starts_with('{') || start[0].starts_with('['))) {
    read_json_rows(text, sink);
  } else {
    read_table_rows(text, header, sink);
  }
}

}  // namespace editgauge
