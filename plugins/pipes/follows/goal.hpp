#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/english/instruction.hpp"

namespace editgauge::follows {

/// What to look for in an edit.
struct Goal {
  enum class Kind : std::uint8_t { comes, goes, changes };

  Kind kind = Kind::changes;
  std::string description;          ///< of what should be there, or be gone
  std::vector<std::string> things;  ///< each that comes or goes, for the detector
};

Goal goal_of(const english::Intent& intent, const std::string& instruction);

}  // namespace editgauge::follows
