#pragma once

#include <editgauge/json.hpp>
#include <string>
#include <vector>

namespace editgauge {

/// Null is an empty cell. Text that a spreadsheet would run as a formula gets a quote before it.
std::string csv_line(const std::vector<Json>& values);

/// Flattens the lines of results.jsonl for a spreadsheet. It must see them all before it can give its header.
class CsvLayout {
 public:
  void survey(const Json& result);

  [[nodiscard]] std::vector<Json> names() const;
  [[nodiscard]] std::vector<Json> values(const Json& result) const;

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string row(const Json& result) const { return csv_line(values(result)); }

 private:
  std::vector<std::string> entries_;
  std::vector<std::string> meta_fields_;
  bool is_ascii_ = true;
};

}  // namespace editgauge
