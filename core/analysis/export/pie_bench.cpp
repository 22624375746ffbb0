#include <algorithm>

#include "export/formats.hpp"
#include "results/csv_layout.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Such as psnr_unedit_part. Entries that would have one name keep their own.
std::vector<std::string> names_of_columns(const Roster& roster) {
  std::vector<std::string> usual;
  for (const Column& column : roster.columns) {
    const Json& fingerprint = fingerprint_of(roster.listings.front(), column);
    const std::string scope = plain_text(fingerprint.at("scope"));
    const std::string metric = plain_text(fingerprint.at("metric"));
    usual.push_back(metric == "clip_score"
                        ? column.name
                        : metric + (scope == "all" ? "" : "_" + split(scope, '_').front() + "_part"));
  }
  std::vector<std::string> names;
  for (const std::string& name : usual)
    names.push_back(std::ranges::count(usual, name) == 1 ? name : roster.columns[names.size()].name);
  return names;
}

}  // namespace

std::string as_pie_bench(const Roster& roster) {
  const std::vector<std::string> names = names_of_columns(roster);
  std::map<std::string, std::size_t> first_columns;
  std::vector<Json> header{"file_id"};
  for (const Listing& listing : roster.listings) {
    if (!first_columns.try_emplace(listing.pair().editor, header.size()).second) continue;
    for (const std::string& name : names) header.emplace_back(listing.pair().editor + "|" + name);
  }

  std::string text = csv_line(header);
  for (const std::vector<Listing>& group : by_key(roster)) {
    std::vector<Json> row(header.size(), "nan");
    row.front() = group.front().pair().key;
    for (const Listing& listing : group) {
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (const double* value = listing.value(roster.columns[i]))
          row[first_columns.at(listing.pair().editor) + i] = *value;
      }
    }
    text += csv_line(row);
  }
  return text;
}

}  // namespace editgauge
