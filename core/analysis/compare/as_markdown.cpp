#include <fmt/format.h>

#include "compare/account.hpp"
#include "compare/formats.hpp"
#include "results/markdown.hpp"
#include "support/text.hpp"

namespace editgauge {

std::string to_markdown(const Comparison& comparison) {
  const Account account = account_of(comparison);
  std::string text = account.stale.empty() ? "" : fmt::format("> {}\n\n", account.stale);
  text += fmt::format("### {}\n\n", markdown_text(account.headline));
  for (const std::string& failure : account.failures) text += markdown_item(failure);
  if (!account.failures.empty()) text += '\n';
  text += markdown_table(account.tables.front().rows, account.tables.front().sides) + '\n';
  for (const std::string& note : account.notes) text += markdown_item(note);
  for (const TitledTable& table : std::span(account.tables).subspan(1))
    text += fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", table.title,
                        markdown_table(table.rows, table.sides));
  return text;
}

std::string refusal_as_markdown(std::string_view message) {
  std::string text = "### The runs could not be compared\n\n";
  for (const std::string& line : split(message, '\n')) text += markdown_item(line);
  return text;
}

}  // namespace editgauge
