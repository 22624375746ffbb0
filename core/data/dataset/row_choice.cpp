#include "dataset/row_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "dataset/fields.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

Json renamed(const Json& row, const std::map<std::string, std::string>& columns) {
  Json fields = Json::object();
  for (const auto& item : row.items()) {
    const auto gives_way = [&](const auto& named) {
      return item.key() == named.second ||
             own_field(item.key()).value_or(item.key()) == own_field(named.first).value_or(named.first);
    };
    if (std::ranges::none_of(columns, gives_way)) fields[item.key()] = item.value();
  }
  for (const auto& [field, column] : columns) fields[field] = member_or_null(row, column);
  return fields;
}

bool holds(const std::string& cell, const std::string& wanted) {
  const std::optional<double> number = parse_number<double>(cell);
  return lower_case(cell) == lower_case(wanted) ||
         (number && cell.find('.') != wanted.find('.') && number == parse_number<double>(wanted));
}

}  // namespace

void read_chosen_rows(const RowSource& source, const RowChoice& choice, const std::string& file, const RowSink& sink) {
  if (choice.where.empty() && choice.columns.empty()) return source(sink);
  std::set<std::string> seen;
  std::set<std::string> others;
  bool has_chosen = false;
  source([&](Row row) {
    if (!row.fields.is_object()) return sink(std::move(row));
    for (const auto& item : row.fields.items()) seen.insert(item.key());
    for (const auto& [column, wanted] : choice.where) {
      const std::string cell(trim(plain_text(member_or_null(row.fields, column))));
      if (holds(cell, wanted)) continue;
      if (others.size() < 10) others.insert(shortened(cell, 40));
      return;
    }
    has_chosen = true;
    row.fields = renamed(row.fields, choice.columns);
    sink(std::move(row));
  });
  const auto require = [&](const std::string& column, const char* key) {
    if (seen.contains(column)) return;
    throw Error("{}: it has no column '{}', which dataset.{} names. {}", file, column, key,
                suggest(column, std::vector(seen.begin(), seen.end())));
  };
  for (const auto& named : choice.columns) require(named.second, "columns");
  for (const auto& named : choice.where) require(named.first, "where");
  if (!has_chosen)
    throw Error("{}: no row has the values of dataset.where; it has others, such as {}", file, fmt::join(others, ", "));
}

}  // namespace editgauge
