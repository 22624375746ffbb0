#include <algorithm>

#include "export/formats.hpp"
#include "results/csv_layout.hpp"
#include "support/text.hpp"

namespace editgauge {

Json as_columns(const Roster& roster) {
  CsvLayout layout;
  roster.stream([&](const Listing& /*listing*/, const PairLines& lines) { layout.survey(Json::parse(lines.result)); });
  Json columns = Json::array();
  for (const Json& name : layout.names()) columns.push_back({{"name", name}, {"values", Json::array()}});
  roster.stream([&](const Listing& listing, const PairLines& lines) {
    Json result = Json::parse(lines.result);
    if (!listing.pair().editor.empty()) result["editor"] = listing.pair().editor;
    for (std::size_t i = 0; Json& value : layout.values(result)) columns[i++]["values"].push_back(std::move(value));
  });
  for (Json& column : columns) {
    Json& values = column["values"];
    const auto all_are = [&](bool (Json::*is_of_type)() const noexcept) {
      return std::ranges::any_of(values, is_of_type) &&
             std::ranges::all_of(values, [&](const Json& value) { return value.is_null() || (value.*is_of_type)(); });
    };
    const std::string name = column["name"];
    const bool is_number = std::ranges::count(roster.columns, name, &Column::name) > 0 || name.starts_with("shift_") ||
                           all_are(&Json::is_number);
    const std::string type = is_number ? "number" : all_are(&Json::is_boolean) ? "boolean" : "text";
    for (Json& value : values) {
      if (type == "text" && !value.is_null()) value = plain_text(value);
    }
    column["type"] = type;
  }
  return columns;
}

}  // namespace editgauge
