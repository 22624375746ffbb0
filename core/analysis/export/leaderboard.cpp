#include <fmt/ranges.h>

#include <algorithm>

#include "export/formats.hpp"
#include "ranking/ranking.hpp"
#include "results/markdown.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// How a language writes the parts of a table.
struct Style {
  std::string (*text)(std::string_view);
  std::array<const char*, 3> arrows;  ///< by Direction
  const char* bold;
  const char* interval;
};

std::string cell_of(std::string_view editor, const Standings& standings, const Column& column, const Style& style) {
  const auto found = std::ranges::find(standings.ranked, editor, &Ranked::name);
  if (found == standings.ranked.end()) return "n/a";
  const Estimate& estimate = found->estimate;
  std::string cell = format_score(estimate.mean);
  const bool has_rivals = standings.ranked.size() + standings.unscored.size() > 1;
  if (has_rivals && column.direction != Direction::none && estimate.mean == standings.ranked.front().estimate.mean)
    cell = fmt::format(fmt::runtime(style.bold), cell);
  if (const auto& interval = estimate.ci95)
    cell += fmt::format(fmt::runtime(style.interval), format_score(interval->lowest), format_score(interval->highest));
  return cell;
}

/// An editor in each row, the best by the first column first.
Table cells_of(const Roster& roster, const Style& style) {
  const Standings first(roster, roster.columns.front());
  std::vector<std::string_view> editors;
  for (const Ranked& ranked : first.ranked) editors.push_back(ranked.name);
  editors.insert(editors.end(), first.unscored.begin(), first.unscored.end());

  Table table{{"editor"}};
  for (const std::string_view editor : editors) table.push_back({style.text(editor)});
  table.push_back({"pairs"});
  for (const Column& column : roster.columns) {
    const Standings standings(roster, column);
    table.front().push_back(style.text(column.name) + style.arrows.at(static_cast<std::size_t>(column.direction)));
    for (std::size_t i = 0; i < editors.size(); ++i)
      table[i + 1].push_back(cell_of(editors[i], standings, column, style));
    const bool are_apart = standings.shared_keys == 0 && standings.keys > 0;
    table.back().push_back(are_apart ? "none shared"
                                     : fmt::format("{} of {}", standings.shared_keys, by_key(roster).size()));
  }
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
