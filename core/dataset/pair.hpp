#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataset/box_convention.hpp"
#include "support/names.hpp"

namespace editgauge {

/// One row of a pairs file. Paths are as written, and empty if they are not given.
struct Pair {
  std::size_t line = 0;
  std::string key;
  std::optional<std::string> editor;
  std::string ref;
  std::string edited;
  std::string mask;
  std::string target;
  std::vector<WrittenBox> boxes;
  std::vector<WrittenBox> edited_boxes;
  std::vector<Role> roles;  ///< none, or one for each box
  std::string instruction;
  std::string meta = "{}";  ///< as JSON text, which takes a fraction of a tree's memory
  std::string malformed;    ///< why the row cannot be scored, if it cannot
  bool is_one_box = false;  ///< the row has corner columns, so other rows may hold more of its boxes
  std::shared_ptr<const std::filesystem::path> edited_folder;  ///< what `edited` is relative to, if not the dataset's
};

struct Dataset {
  std::filesystem::path file;
  std::filesystem::path folder;  ///< what the pairs' paths are relative to
  BoxConvention convention;
  std::vector<Pair> pairs;

  /// A path that names nothing as it stands is tried as Windows and macOS would spell it.
  [[nodiscard]] std::filesystem::path locate(const std::string& written) const;
  [[nodiscard]] std::filesystem::path locate_edited(const Pair& pair) const;
};

}  // namespace editgauge
