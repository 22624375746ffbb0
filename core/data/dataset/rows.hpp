#pragma once

#include <editgauge/reader.hpp>
#include <string_view>
#include <vector>

#include "support/text_file.hpp"

// The readers of text. They throw when they cannot tell where rows begin and end.
namespace editgauge {

/// Up to `count` lines from the start that are neither blank nor comments, trimmed.
std::vector<std::string> first_lines(TextReader& text, std::size_t count);

/// JSON Lines, a JSON array, or objects one after another. NaN is read as null.
void read_json_rows(TextReader& text, const RowSink& sink);

/// The text as JSON, if it is one object and no more. Anything else gives what is no object. Nothing is skipped.
Json parse_lone_object(TextReader& text);

struct TableHeader {
  std::string_view column;   ///< one that it must have, and by which it is found
  std::string_view example;  ///< for a message
};

/// CSV or TSV with a header, which may have a title above it. Cells are text, but for the corners of a box.
void read_table_rows(TextReader& text, const TableHeader& header, const RowSink& sink);

/// Of JSON, or else of a table.
void read_rows(const std::filesystem::path& file, const TableHeader& header, const RowSink& sink);

}  // namespace editgauge
