#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dataset/pair_list.hpp"

namespace editgauge {

/// Where one editor's results are.
struct Editor {
  std::string name;   ///< empty: each pair keeps the editor that it has
  std::string where;  ///< a folder, or a template over the pair's fields
  std::filesystem::path relative_to;
};

/// From `--edited [NAME=]WHERE`. Of several, a folder without a name is called after itself.
std::vector<Editor> parse_editors(std::span<const std::string> arguments);

/// Each pair once for every editor, with that editor's file. An editor that pairs name has only those.
PairList assign_editors(const PairList& pairs, std::span<const Editor> editors, Reporter& reporter);

}  // namespace editgauge
