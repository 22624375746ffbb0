#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/box_convention.hpp"

namespace editgauge {

constexpr std::array<std::string_view, 4> corner_fields{"x1", "y1", "x2", "y2"};

/// Our name for a field, whatever its synonym, letter case, spaces or hyphens. Nothing for a field that is not ours.
std::optional<std::string_view> own_field(std::string_view name);

/// One of ours that the name is a slip of the finger away from.
std::optional<std::string_view> nearly_own_field(std::string_view name);

/// What pandas, R, SQL and spreadsheets write for a value that is not there.
bool means_missing(std::string_view text);

/// A table's cell that lists `count` texts, as JSON or Python print them or between semicolons or commas.
std::vector<std::string> parse_texts(std::string_view cell, std::size_t count);

/// Boxes as JSON, Python or NumPy print them, or bare as "1,2,3,4; 5,6,7,8". Nothing unless every box is four numbers.
std::optional<std::vector<WrittenBox>> parse_boxes(std::string_view text);

}  // namespace editgauge
