#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "export/formats.hpp"
#include "results/markdown.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

struct Cell {
  std::optional<Estimate> estimate;
  bool is_best = false;
};

/// An editor in each row, the best by the first column first.
struct Leaderboard {
  explicit Leaderboard(const Roster& roster) {
    std::map<std::string_view, std::size_t> places;
    for (const Listing& listing : roster.listings) {
      if (places.try_emplace(listing.pair().editor, rows.size()).second)
        rows.emplace_back(listing.pair().editor, std::vector<Cell>(roster.columns.size()));
    }
    for (std::size_t i = 0; i < roster.columns.size(); ++i) {
      const Column& column = roster.columns[i];
      const Standings standings(roster, column);
      for (const auto& [editor, observations] : standings.observations)
        rows[places.at(editor)].second[i].estimate = estimate(observations, column.range);
      double best = -std::numeric_limits<double>::infinity();
      for (const auto& [editor, cells] : rows) best = std::max(best, merit(cells[i], column));
      for (auto& [editor, cells] : rows)
        cells[i].is_best = rows.size() > 1 && column.direction != Direction::none && cells[i].estimate &&
                           merit(cells[i], column) == best;
      const bool are_apart = standings.shared_keys == 0 && standings.keys > 0;
      pairs.push_back(are_apart ? "none shared"
                                : fmt::format("{} of {}", standings.shared_keys, by_key(roster).size()));
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [&](const auto& row) { return merit(row.second.front(), roster.columns.front()); });
  }

  static double merit(const Cell& cell, const Column& column) {
    if (!cell.estimate) return -std::numeric_limits<double>::infinity();
    return column.direction == Direction::lower ? -cell.estimate->mean : cell.estimate->mean;
  }

  std::vector<std::pair<std::string, std::vector<Cell>>> rows;
  std::vector<std::string> pairs;  ///< for each column, how many keys its means are over
};

/// How a language writes the parts of a table.
struct Style {
  std::string (*text)(std::string_view);
  std::array<const char*, 3> arrows;  ///< by Direction
  const char* bold;
  const char* interval;
};

Table cells_of(const Roster& roster, const Style& style) {
  const Leaderboard board(roster);
  Table table{{"editor"}};
  for (const Column& column : roster.columns)
    table.front().push_back(style.text(column.name) + style.arrows.at(static_cast<std::size_t>(column.direction)));
  for (const auto& [editor, cells] : board.rows) {
    std::vector<std::string>& row = table.emplace_back(std::vector{style.text(editor)});
    for (const auto& [estimate, is_best] : cells) {
      std::string& cell = row.emplace_back(estimate ? format_score(estimate->mean) : "n/a");
      if (is_best) cell = fmt::format(fmt::runtime(style.bold), cell);
      if (estimate && estimate->ci95)
        cell += fmt::format(fmt::runtime(style.interval), format_score(estimate->ci95->lowest),
                            format_score(estimate->ci95->highest));
    }
  }
  table.push_back({"pairs"});
  table.back().insert(table.back().end(), board.pairs.begin(), board.pairs.end());
  return table;
}

constexpr const char* legend = "Means over the pairs that every editor has a score for, with 95% intervals.";

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string> commands{{'\\', "\\textbackslash{}"},
                                                    {'~', "\\textasciitilde{}"},
                                                    {'^', "\\textasciicircum{}"},
                                                    {'<', "\\textless{}"},
                                                    {'>', "\\textgreater{}"},
                                                    {'|', "\\textbar{}"},
                                                    {'[', "{[}"},
                                                    {'*', "{*}"}};  // A row's end would take these two as its own.
  std::string escaped;
  for (const char letter : one_line(text)) {
    if (std::string_view("&%$#_{}").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += commands.contains(letter) ? commands.at(letter) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

std::string as_markdown_leaderboard(const Roster& roster) {
  const Table table = cells_of(roster, {markdown_text, {" ↑", " ↓", ""}, "**{}**", " ({} to {})"});
  return fmt::format("{}\n{}\n", markdown_grid(table, "l" + std::string(roster.columns.size(), 'r')), legend);
}

std::string as_latex_leaderboard(const Roster& roster) {
  const Table table = cells_of(
      roster, {latex_text, {" $\\uparrow$", " $\\downarrow$", ""}, "\\textbf{{{}}}", " {{\\scriptsize ({} to {})}}"});
  std::string text = fmt::format("% {} It needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{l{}}}\n\\toprule\n",
                                 legend, std::string(roster.columns.size(), 'r'));
  for (std::size_t i = 0; i < table.size(); ++i)
    text +=
        fmt::format("{}{} \\\\\n", i == 1 || i + 1 == table.size() ? "\\midrule\n" : "", fmt::join(table[i], " & "));
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace editgauge
