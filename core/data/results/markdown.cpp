#include "results/markdown.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace editgauge {
namespace {

bool is_inside_a_word(std::string_view word, std::size_t place) {
  const auto is_letter = [&](std::size_t at) { return std::isalnum(static_cast<unsigned char>(word[at])) != 0; };
  return place > 0 && place + 1 < word.size() && is_letter(place - 1) && is_letter(place + 1);
}

std::string escaped_word(std::string_view word) {
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char letter = word[i];
    if (const std::size_t entity = std::string_view("<>&").find(letter); entity != std::string_view::npos) {
      text += std::array{"&lt;", "&gt;", "&amp;"}.at(entity);
      continue;
    }
    const bool is_markup = std::string_view("\\`*[]|~$#").find(letter) != std::string_view::npos;
    if (is_markup || (letter == '_' && !is_inside_a_word(word, i))) text += '\\';
    text += letter;
  }
  // Forges make mentions, links and emoji of plain text whatever its escapes, but not of code.
  const bool has_inner_colon = word.find(':') != std::string_view::npos && word.find(':') + 1 < word.size();
  const bool is_live = word.find_first_of("@#") != std::string_view::npos || has_inner_colon ||
                       word.find("www.") != std::string_view::npos;
  return is_live ? "<code>" + text + "</code>" : text;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::vector<std::string> words = split(one_line(text), ' ');
  std::ranges::transform(words, words.begin(), escaped_word);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string markdown_item(std::string_view text) {
  std::string body = markdown_text(trim(text));
  // Here, a sign or a number could start another list.
  const std::size_t mark = body.find_first_not_of("0123456789");
  if (mark != std::string::npos && std::string_view(mark == 0 ? "+-" : ".)").find(body[mark]) != std::string_view::npos)
    body.insert(mark, "\\");
  return "- " + body + '\n';
}

std::string markdown_table(Table table, std::string_view sides) {
  for (auto& row : table) std::ranges::transform(row, row.begin(), markdown_text);
  return markdown_grid(table, sides);
}

std::string markdown_grid(const Table& table, std::string_view sides) {
  std::string text;
  for (const auto& row : table) {
    for (const std::string& cell : row) text += "| " + cell + ' ';
    text += "|\n";
    if (&row != &table.front()) continue;
    for (const char side : sides) text += side == 'r' ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

}  // namespace editgauge
