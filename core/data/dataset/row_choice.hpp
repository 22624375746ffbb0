#pragma once

#include <editgauge/reader.hpp>
#include <map>
#include <set>
#include <string>

namespace editgauge {

/// The config's `dataset.where` and `dataset.columns`.
struct RowChoice {
  std::map<std::string, std::string> where;    ///< a column, and the text that it must hold
  std::map<std::string, std::string> columns;  ///< a field, and the column that holds it
};

using RowSource = std::function<void(const RowSink&)>;

/// Passes on the chosen rows, with their columns renamed. Throws at the end if no row had one of the columns.
void read_chosen_rows(const RowSource& source, const RowChoice& choice, const std::string& file, const RowSink& sink);

}  // namespace editgauge
