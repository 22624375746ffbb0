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
bool is_one_record_a_line(TextReader& text) {
  const std::vector<std::string> lines = first_lines(text, 2);
  if (lines.empty()) return true;
  if (lines[0].starts_with('[')) return false;
  return lines.size() == 2 && (lines[1].starts_with('{') || lines[0].ends_with('}'));
}

void read_lines(TextReader& text, const RowSink& sink) {
  for (; !text.window().empty(); text.skip_line()) {
    std::string_view record = trim(text.window().substr(0, text.window().find('\n')));
    if (record.ends_with("},")) record.remove_suffix(1);
    if (!record.empty() && !is_comment(record)) sink(parse_row(record, text.line()));
  }
}

/// As end_of_value(), once the window is wide enough.
std::size_t widen_to_value(TextReader& text, std::size_t deepest = nowhere) {
  std::size_t length = end_of_value(text.window(), deepest);
  while (length == nowhere && text.widen()) length = end_of_value(text.window(), deepest);
  return length;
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
void read_values(TextReader& text, const RowSink& sink) {
  bool in_array = false;
  while (!text.window().empty()) {
    const char next = text.window().front();
    if (is_comment(text.window())) {
      text.skip_line();
    } else if (next == (in_array ? ']' : '[')) {
      in_array = !in_array;
      text.skip(1);
    } else if (next == ',' || trim({&next, 1}).empty()) {
      text.skip(1);
    } else if (const std::size_t length = next == '{' ? widen_to_value(text) : nowhere; length != nowhere) {
      pass_on(parse_row(text.window().substr(0, length), text.line()), in_array, sink);
      text.skip(length);
    } else {
      throw Error("{}:{}: {}", text.name(), text.line(),
                  next == '{' ? "this object never closes, so the file is truncated or a quote is missing"
                              : R"(a pair must be an object, such as {"ref": "a.png", "edited": "b.png"})");
    }
  }
  if (in_array)
    throw Error("{}:{}: the array never closes, so the file is truncated; write it again", text.name(), text.line());
}

}  // namespace

std::vector<std::string> first_lines(TextReader& text, std::size_t count) {
  std::vector<std::string> lines;
  for (std::size_t start = 0; lines.size() < count && (start < text.window().size() || text.widen());) {
    const std::string_view line = text.window().substr(start, text.window().find('\n', start) - start);
    if (!trim(line).empty() && !is_comment(trim(line))) lines.emplace_back(trim(line));
    start += line.size() + 1;
  }
  return lines;
}

Json parse_lone_object(TextReader& text) {
  const std::size_t end =
      trim(text.window()).starts_with('{') ? widen_to_value(text, limits::nesting.value()) : nowhere;
  if (end == nowhere || !trim(text.window().substr(end)).empty() || !trim(text.all().substr(end)).empty()) return {};
  return Json::parse(with_null_for_nan(text.window()), nullptr, false);
}

void read_json_rows(TextReader& text, const RowSink& sink) {
  (is_one_record_a_line(text) ? read_lines : read_values)(text, sink);
}

}  // namespace editgauge
