#pragma once

#include <cstddef>
#include <editgauge/json.hpp>
#include <functional>
#include <string>
#include <string_view>

namespace editgauge {

/// One record of a pairs file, before its fields are understood.
struct Row {
  std::size_t line = 0;
  Json fields;
  std::string fault;  ///< why it could not be parsed, or not in full
};

using RowSink = std::function<void(Row)>;

// Both take what read_text() gives. They throw, naming `file`, when they cannot tell where rows begin and end.

/// JSON Lines, a JSON array, or objects one after another. NaN is read as null.
void read_json_rows(std::string_view text, const std::string& file, const RowSink& sink);

/// The text as JSON, if it is one object and no more. Anything else gives what is no object.
Json parse_lone_object(std::string_view text);

/// CSV or TSV with a header, which may have a title above it. Cells are text, but for the corners of a box.
void read_table_rows(std::string_view text, const std::string& file, const RowSink& sink);

}  // namespace editgauge
