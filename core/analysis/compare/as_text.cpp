#include "compare/account.hpp"
#include "compare/formats.hpp"
#include "support/text.hpp"

namespace editgauge {

std::string to_terminal_text(const Comparison& comparison) {
  const Account account = account_of(comparison);
  std::string text = account.stale.empty() ? "" : account.stale + '\n';
  text += one_line(account.headline) + '\n';
  for (const std::string& failure : account.failures) text += "- " + one_line(failure) + '\n';
  for (const TitledTable& table : account.tables) {
    const bool is_first = &table == &account.tables.front();
    text += '\n' + (is_first ? "" : table.title + '\n') + align(table.rows, table.sides);
  }
  if (!account.notes.empty()) text += '\n';
  for (const std::string& note : account.notes) text += one_line(note) + '\n';
  return text;
}

}  // namespace editgauge
