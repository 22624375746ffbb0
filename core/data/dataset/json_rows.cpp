#include <algorithm>
#include <editgauge/error.hpp>
#include <set>

#include "dataset/fields.hpp"
#include "dataset/rows.hpp"
#include "support/json_text.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Just past the string that starts at `start`; the text's end if it never closes.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  for (std::size_t i = start + 1; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

/// Just past the object or array that starts the text; `nowhere` if it never closes, or nests too deeply.
std::size_t end_of_value(std::string_view text, std::size_t deepest = nowhere) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size();) {
    if ((text[i] == '{' || text[i] == '[') && ++depth > deepest) break;
    if ((text[i] == '}' || text[i] == ']') && --depth == 0) return i + 1;
    i = text[i] == '"' ? end_of_string(text, i) : i + 1;
  }
  return nowhere;
}

/// Python's json module writes NaN for a missing value, and that is not JSON.
std::string with_null_for_nan(std::string_view text) {
  std::string json;
  json.reserve(text.size());
  while (!text.empty()) {
    std::size_t length = text.front() == '"' ? end_of_string(text, 0) : 1;
    std::string_view piece = text.substr(0, length);
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"}) {
      if (!text.starts_with(word)) continue;
      piece = "null";
      length = word.size();
    }
    json += piece;
    text.remove_prefix(length);
  }
  return json;
}

Row parse_row(std::string_view text, std::size_t line) {
  std::set<std::string> names;
  std::string repeated;
  try {
    Json fields = parse_json(with_null_for_nan(text), [&](const std::string& name) {
      if (!names.insert(name).second) repeated = fmt::format("it has '{}' twice; remove one", name);
    });
    return {line, std::move(fields), repeated};
  } catch (const Json::parse_error& fault) {
    const std::string_view hint = trim(text).starts_with("{'") ? "; write it with json.dumps, not str" : "";
    return {.line = line,
            .fault = fmt::format("this is not JSON from about its character {} on{}", std::min(fault.byte, text.size()),
                                 hint)};
  } catch (const Json::out_of_range&) {
    return {.line = line, .fault = "a number is too large"};
  } catch (const Error& fault) {
    return {.line = line, .fault = fault.what()};
  }
}

bool is_comment(std::string_view text) { return text.starts_with('#') || text.starts_with("//"); }

/// Whether records go on over several lines, rather than one line being broken.
bool is_one_record_a_line(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < 2) {
    const std::string_view line = trim(text.substr(0, text.find('\n')));
    if (!line.empty() && !is_comment(line)) lines.push_back(line);
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  if (lines.empty()) return true;
  if (lines[0].starts_with('[')) return false;
  return lines.size() == 2 && (lines[1].starts_with('{') || lines[0].ends_with('}'));
}

void read_lines(std::string_view text, const RowSink& sink) {
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::string_view record = trim(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    if (record.ends_with("},")) record.remove_suffix(1);
    if (!record.empty() && !is_comment(record)) sink(parse_row(record, line));
  }
}

/// The rows of a lone object that is a table rather than a pair: {"pairs": [rows]}, or pandas' {column: {index:
/// value}}.
std::vector<Json> rows_inside(const Json& table) {
  std::vector<Json> rows;
  for (const auto& [name, column] : table.items()) {
    if (own_field(name) == "ref" && !column.is_object()) return {};
    if (rows.empty() && column.is_array() && !column.empty() && column.front().is_object())
      rows.assign(column.begin(), column.end());
    if (own_field(name) != "ref") continue;
    rows.assign(column.size(), Json::object());
    for (const auto& [field, cells] : table.items()) {
      if (!cells.is_object() || cells.size() != column.size()) return {};
      // pandas lists every column's cells in one order.
      for (auto row = rows.begin(); const Json& cell : cells) (*row++)[field] = cell;
    }
    break;
  }
  return rows;
}

/// An object that stands alone may be a wrapper around the rows.
void pass_on(Row row, bool in_array, const RowSink& sink) {
  const std::vector<Json> inside = in_array || !row.fields.is_object() ? std::vector<Json>() : rows_inside(row.fields);
  for (const Json& fields : inside) sink({row.line, fields});
  if (inside.empty()) sink(std::move(row));
}

/// Each object is parsed by itself, which gives it a line number and keeps one bad row from costing the others.
void read_values(std::string_view text, const std::string& file, const RowSink& sink) {
  std::size_t line = 1;
  bool in_array = false;
  const auto skip = [&](std::size_t length) {
    line += static_cast<std::size_t>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(std::min(length, text.size()));
  };
  while (!text.empty()) {
    const char next = text.front();
    if (is_comment(text)) {
      skip(text.find('\n'));
    } else if (next == (in_array ? ']' : '[')) {
      in_array = !in_array;
      skip(1);
    } else if (next == ',' || trim({&next, 1}).empty()) {
      skip(1);
    } else if (const std::size_t length = end_of_value(text); next == '{' && length != nowhere) {
      pass_on(parse_row(text.substr(0, length), line), in_array, sink);
      skip(length);
    } else {
      throw Error("{}:{}: {}", file, line,
                  next == '{' ? "this object never closes, so the file is truncated or a quote is missing"
                              : R"(a pair must be an object, such as {"ref": "a.png", "edited": "b.png"})");
    }
  }
  if (in_array) throw Error("{}:{}: the array never closes, so the file is truncated; write it again", file, line);
}

}  // namespace

Json parse_lone_object(std::string_view text) {
  text = trim(text);
  const bool is_alone = text.starts_with('{') && end_of_value(text, limits::nesting.value()) == text.size();
  return is_alone ? Json::parse(with_null_for_nan(text), nullptr, false) : Json();
}

void read_json_rows(std::string_view text, const std::string& file, const RowSink& sink) {
  if (is_one_record_a_line(text)) {
    read_lines(text, sink);
  } else {
    read_values(text, file, sink);
  }
}

}  // namespace editgauge
