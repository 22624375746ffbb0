#include "results/csv_layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_meta_columns = 200;

std::string cell(const Json& value) {
  if (value.is_null()) return "";
  std::string text = plain_text(value);
  if (value.is_number()) return text;
  // A spreadsheet would run it as a formula.
  if (const std::string_view start = trim(text);
      !start.empty() && std::string_view("=+-@").find(start.front()) != std::string_view::npos) {
    text.insert(0, "'");
  }
  // Where semicolons or tabs are the usual separator, a bare one would start a new cell.
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  return fmt::format("\"{}\"", fmt::join(split(text, '"'), "\"\""));
}

}  // namespace

std::string csv_line(const std::vector<Json>& values) {
  std::vector<std::string> cells(values.size());
  std::ranges::transform(values, cells.begin(), cell);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

void CsvLayout::survey(const Json& result) {
  if (entries_.empty()) {
    for (const auto& score : result.at("scores").items()) entries_.push_back(score.key());
  }
  for (const auto& field : result.at("meta").items()) {
    if (meta_fields_.size() < most_meta_columns && std::ranges::count(meta_fields_, field.key()) == 0)
      meta_fields_.push_back(field.key());
  }
  is_ascii_ = is_ascii_ && is_ascii(to_text(result));
}

std::vector<Json> CsvLayout::names() const {
  std::vector<Json> names{"key", "editor", "ref", "edited"};
  names.insert(names.end(), entries_.begin(), entries_.end());
  for (const std::string& entry : entries_) names.insert(names.end(), {entry + ".null", entry + ".reason"});
  names.insert(names.end(), {"flags", "shift_x", "shift_y"});
  for (const std::string& field : meta_fields_) names.emplace_back("meta." + field);
  return names;
}

std::string CsvLayout::header() const {
  // Excel needs a byte order mark to read UTF-8, and simple scripts trip over one, so it is there only when it matters.
  return (is_ascii_ ? "" : "\xef\xbb\xbf") + csv_line(names());
}

std::vector<Json> CsvLayout::values(const Json& result) const {
  std::vector<Json> values{result.at("key"), result.at("editor"), result.at("ref"), result.at("edited")};
  for (const std::string& entry : entries_) values.push_back(result.at("scores").at(entry));
  for (const std::string& entry : entries_) {
    const Json null = result.at("nulls").value(entry, Json::object());
    values.insert(values.end(), {null.value("kind", Json()), null.value("reason", Json())});
  }
  values.emplace_back(fmt::format("{}", fmt::join(result.at("flags").get<std::vector<std::string>>(), " ")));
  const Json shift = result.value("shift", Json::array({nullptr, nullptr}));
  values.insert(values.end(), shift.begin(), shift.end());
  for (const std::string& field : meta_fields_) values.push_back(result.at("meta").value(field, Json()));
  return values;
}

}  // namespace editgauge
