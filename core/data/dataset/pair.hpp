#pragma once

#include <cstddef>
#include <cstdint>
#include <editgauge/mask.hpp>
#include <editgauge/pair_text.hpp>
#include <optional>
#include <string>
#include <vector>

#include "api/names.hpp"
#include "dataset/box_convention.hpp"

namespace editgauge {

/// Which part of its images a pair is scored on, and at what size.
enum class Framing : std::uint8_t {
  reference,   ///< all of each, at the reference's size
  last_panel,  ///< the same, but an edit that is not square is a sheet, whose bottom right corner is the result
  target,      ///< all of each, at the target's size
};

constexpr std::array<std::string_view, 3> spellings(Framing /*tag*/) { return {"reference", "last_panel", "target"}; }

/// What a suite says of a pair, and a pairs file cannot.
struct SuiteFacts {
  Framing framing = Framing::reference;
  std::optional<EncodedMask> mask;   ///< in place of a file
  std::vector<std::string> results;  ///< where its edit may be in an editor's folder, without the suffix
  bool shares_folder = false;        ///< with results that the suite has no pair for in this run
};

/// The text among a row's fields. The instruction may have another of its usual names, such as `prompt`.
PairText text_of_row(const Json& fields);

/// One row of a pairs file. A new field needs a place in packing.cpp. Paths are as written, and empty if not given.
struct Pair {
  std::size_t line = 0;
  std::size_t index = 0;  ///< among all the pairs of the input
  std::string key;
  std::optional<std::string> editor;
  std::string ref;
  std::string edited;
  std::string mask;
  std::string target;
  std::vector<WrittenBox> boxes;
  std::vector<WrittenBox> edited_boxes;
  std::vector<Role> roles;          ///< none, or one for each box
  std::vector<std::string> labels;  ///< likewise
  std::string meta = "{}";   ///< its text and other fields, as JSON text, which takes a fraction of a tree's memory
  std::string malformed;     ///< why the row cannot be scored, if it cannot
  bool is_one_box = false;   ///< the row has corner columns, so other rows may hold more of its boxes
  bool may_be_xywh = false;  ///< its boxes are in a field called bbox, as COCO's are, and no format is declared
  std::optional<std::string> edited_folder;  ///< what `edited` is relative to, if not the dataset's
  std::optional<SuiteFacts> suite;

  [[nodiscard]] PairText text() const { return text_of_row(Json::parse(meta)); }
  [[nodiscard]] Framing framing() const { return suite ? suite->framing : Framing::reference; }
  [[nodiscard]] bool has_mask() const { return !mask.empty() || (suite && suite->mask); }
};

}  // namespace editgauge
