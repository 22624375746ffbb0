#include <algorithm>
#include <editgauge/error.hpp>

#include "export/formats.hpp"
#include "results/csv_layout.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Of the pairs that have a score in every column.
struct Means {
  void add(const Listing& listing, std::span<const Column> columns) {
    sums.resize(columns.size());
    if (std::ranges::any_of(columns, [&](const Column& column) { return listing.value(column) == nullptr; })) {
      ++nulls;
      return;
    }
    ++count;
    for (std::size_t i = 0; i < columns.size(); ++i) sums[i] += *listing.value(columns[i]);
  }

  /// So that each part weighs the same.
  void add_mean_of(const Means& part) {
    sums.resize(part.sums.size());
    nulls += part.nulls;
    if (part.count == 0) return;
    ++count;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += part.sums[i] / static_cast<double>(part.count);
  }

  /// `start`, the means, and the counts.
  [[nodiscard]] std::string line(std::vector<Json> start, int places, std::size_t pairs) const {
    for (const double sum : sums)
      start.push_back(count == 0 ? Json()
                                 : Json::parse(fmt::format("{:.{}f}", sum / static_cast<double>(count), places)));
    start.insert(start.end(), {pairs, nulls});
    return csv_line(start);
  }

  std::vector<double> sums;
  std::size_t count = 0;
  std::size_t nulls = 0;
};

/// The entry of that rubric and metric, whatever it is called.
Column column_of_suite(const Roster& roster, const std::string& suite, const std::string& metric) {
  for (const Column& column : roster.columns) {
    const Json& fingerprint = fingerprint_of(roster.listings.front(), column);
    if (member_or_null(fingerprint.at("init_config"), "rubric") == suite && fingerprint.at("metric") == metric)
      return column;
  }
  throw Error("the run lacks {}'s {}; score the pairs with the config {}", suite, metric, suite);
}

std::string required_field(const Listing& listing, const Json& meta, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    for (const auto& [field, value] : meta.items()) {
      if (lower_case(trim(field)) == lower_case(name) && !value.is_null()) return std::string(trim(plain_text(value)));
    }
  }
  throw Error("{}: the pair '{}' has no {}; add it to the pairs, and run again from the cache",
              listing.run->folder.string(), listing.pair().key, names.front());
}

std::string means_by_task(const Roster& roster, std::span<const Column> columns, std::vector<Json> header, int places) {
  std::map<std::string, std::map<std::string, Means>> tables;
  std::map<std::string, Means> overall;
  for (const Listing& listing : roster.listings) {
    tables[listing.pair().editor][listing.pair().text.task].add(listing, columns);
    overall[listing.pair().editor].add(listing, columns);
  }
  header.insert(header.end(), {"scored", "nulls"});
  std::string text = csv_line(header);
  for (const auto& [editor, by_task] : tables) {
    for (const auto& [task, means] : by_task) text += means.line({editor, task}, places, means.count);
    text += overall.at(editor).line({editor, "overall"}, places, overall.at(editor).count);
  }
  return text;
}

}  // namespace

std::string as_gedit_bench(const Roster& roster) {
  std::vector<Column> columns;
  for (const char* metric : {"SC", "PQ", "O"}) columns.push_back(column_of_suite(roster, "gedit-bench", metric));
  std::map<std::array<std::string, 3>, std::map<std::string, Means>> tables;
  roster.stream([&](const Listing& listing, const PairLines& lines) {
    const Json meta = Json::parse(lines.result).at("meta");
    const std::string task = required_field(listing, meta, {"task_type", "task"});
    const std::string language = required_field(listing, meta, {"instruction_language"});
    const std::string is_shared = lower_case(required_field(listing, meta, {"Intersection_exist"}));
    tables[{listing.pair().editor, language, "full"}][task].add(listing, columns);
    if (is_shared == "true" || is_shared == "1")
      tables[{listing.pair().editor, language, "intersection"}][task].add(listing, columns);
  });

  constexpr int places = 3;
  std::string text = csv_line({"editor", "language", "subset", "task", "SC", "PQ", "O", "scored", "nulls"});
  for (const auto& [names, by_task] : tables) {
    const auto& [editor, language, subset] = names;
    Means average;
    std::size_t pairs = 0;
    for (const auto& [task, means] : by_task) {
      text += means.line({editor, language, subset, task}, places, means.count);
      average.add_mean_of(means);
      pairs += means.count;
    }
    text += average.line({editor, language, subset, "average"}, places, pairs);
  }
  return text;
}

std::string as_imgedit(const Roster& roster) {
  return means_by_task(roster, std::array{column_of_suite(roster, "imgedit", "score")}, {"editor", "type", "score"}, 2);
}

std::string as_emu_edit(const Roster& roster) {
  std::vector<Json> header{"editor", "task"};
  for (const Column& column : roster.columns) header.emplace_back(column.name);
  return means_by_task(roster, roster.columns, header, 4);
}

}  // namespace editgauge
