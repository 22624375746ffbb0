#pragma once

#include <cstddef>
#include <editgauge/geometry.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace editgauge {

/// One row of a pairs file.
struct Pair {
  std::size_t line = 0;
  std::string key;
  std::optional<std::string> editor;
  std::string ref;  ///< as written, like `edited`
  std::string edited;
  std::vector<Box> boxes;
  std::vector<Box> edited_boxes;
  std::string instruction;
  std::optional<std::string> task;
  std::string meta = "{}";  ///< as JSON text, which takes a fraction of a tree's memory
  std::string malformed;    ///< why the row cannot be scored, if it cannot
};

struct Dataset {
  std::filesystem::path file;
  std::filesystem::path folder;  ///< what the pairs' paths are relative to
  std::vector<Pair> pairs;
};

}  // namespace editgauge
