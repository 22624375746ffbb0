#pragma once

#include <string>
#include <vector>

#include "phrase.hpp"

namespace editgauge::english {

/// What an instruction asks for.
struct Intent {
  /// add, remove, replace, color, attribute, text, move or background; style, weather, tone or view; mixed; or unknown.
  std::string kind = "unknown";
  std::vector<Phrase> changing;   ///< in the source
  std::vector<Phrase> appearing;  ///< in the edit
  std::vector<Phrase> staying;    ///< those that it says to keep
  bool moves = false;             ///< some part of it moves or resizes an object
};

/// By rules for English.
Intent read_instruction(const std::string& instruction);

}  // namespace editgauge::english
