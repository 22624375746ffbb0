#pragma once

#include "results/table.hpp"

// GitHub's and GitLab's Markdown. Whatever text these are given shows as that text.
namespace editgauge {

std::string markdown_text(std::string_view text);

/// A line of a list.
std::string markdown_item(std::string_view text);

/// The first row is the header. See align() for `sides`.
std::string markdown_table(Table table, std::string_view sides);

/// The same for cells that are Markdown already.
std::string markdown_grid(const Table& table, std::string_view sides);

}  // namespace editgauge
