#include "report/ranking_files.hpp"

#include <algorithm>

#include "report/page.hpp"
#include "results/csv_layout.hpp"
#include "results/table.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

constexpr const char* ranking_script =
#include "ranking.js.inc"
    ;

/// The place counts from 1, since not every reader of JSON keeps an object's order.
Json ranking_of(std::span<const Vote> votes, const EloSettings& settings) {
  Json editors = Json::object();
  for (const auto& [editor, elo, ci95, wins, losses, ties] : rate(votes, settings)) {
    const std::size_t place = editors.size() + 1;
    editors[editor] = {{"place", place}, {"elo", elo},   {"ci95", ci95 ? Json{ci95->lowest, ci95->highest} : Json()},
                       {"wins", wins},   {"ties", ties}, {"losses", losses}};
  }
  Json outcomes;
  for (const Winner winner : {Winner::a, Winner::b, Winner::tie})
    outcomes[name_of(winner)] = std::ranges::count(votes, winner, &Vote::winner);
  return {{"editors", editors}, {"votes", votes.size()}, {"winners", outcomes}};
}

/// The header is first.
std::vector<std::vector<Json>> ranking_rows(const Json& ranking) {
  std::vector<std::vector<Json>> rows{{"editor", "elo", "ci95_low", "ci95_high", "wins", "ties", "losses"}};
  const Json& dimensions = ranking.at("dimensions");
  for (const auto& dimension : dimensions.items()) rows.front().emplace_back(dimension.key());
  for (const auto& [editor, rating] : ranking.at("editors").items()) {
    const Json interval = rating.at("ci95").is_null() ? Json{nullptr, nullptr} : rating.at("ci95");
    rows.push_back({editor, rating.at("elo"), interval[0], interval[1], rating.at("wins"), rating.at("ties"),
                    rating.at("losses")});
    for (const Json& dimension : dimensions)
      rows.back().push_back(member_or_null(member_or_null(dimension.at("editors"), editor), "elo"));
  }
  return rows;
}

Table readable(const std::vector<std::vector<Json>>& rows) {
  Table table;
  for (const std::vector<Json>& row : rows) {
    std::vector<std::string>& cells = table.emplace_back();
    for (const Json& cell : row)
      cells.push_back(cell.is_number() ? fmt::format("{:.0f}", cell.get<double>())
                      : cell.is_null() ? "-"
                                       : one_line(plain_text(cell)));
    cells[2] = table.size() == 1 ? "95% interval" : row[2].is_null() ? "-" : cells[2] + " to " + cells[3];
    cells.erase(cells.begin() + 3);
  }
  return table;
}

}  // namespace

std::string write_ranking(std::span<const Vote> votes, const EloSettings& settings, const Json& source,
                          const std::filesystem::path& folder, Reporter& reporter) {
  Json ranking{{"format_version", 1}, {"editgauge_version", EDITGAUGE_VERSION}};
  ranking.update(ranking_of(votes, settings));
  if (!are_connected(votes))
    reporter.warn("some editors never met the others, not even through a third, so their Elo cannot be compared");
  std::map<std::string, std::string> by_plain_name;
  for (const auto& editor : ranking.at("editors").items()) {
    if (const auto [other, is_new] = by_plain_name.try_emplace(lower_case(editor.key()), editor.key()); !is_new)
      reporter.warn(fmt::format("'{}' and '{}' count as two editors", other->second, editor.key()));
  }
  std::map<std::string, std::vector<Vote>> by_dimension;
  for (const Vote& vote : votes) by_dimension[vote.dimension].push_back(vote);
  ranking["dimensions"] = Json::object();
  for (const auto& [dimension, own] : by_dimension) {
    if (by_dimension.size() > 1) ranking["dimensions"][dimension] = ranking_of(own, settings);
  }
  ranking.update(
      {{"rounds", settings.rounds}, {"weights", settings.is_balanced ? "balanced" : "by-votes"}, {"source", source}});

  const std::vector<std::vector<Json>> rows = ranking_rows(ranking);
  std::string csv;
  for (const std::vector<Json>& row : rows) csv += csv_line(row);
  const Table table = readable(rows);
  const std::string sides = "l" + std::string(table.front().size() - 1, 'r');
  write_file(folder / "ranking.csv", is_ascii(csv) ? csv : "\xef\xbb\xbf" + csv);
  write_file(folder / "ranking.html",
             fill_page(ranking_script, {{"ranking", ranking}, {"rows", table}, {"sides", sides}}));
  write_file(folder / "ranking.json", to_text(ranking, 2) + '\n');
  return align(table, sides);
}

}  // namespace editgauge
