#pragma once

#include "commands.hpp"
#include "compare/comparison.hpp"

namespace editgauge::cli {

/// The options of the gate, which `compare` and `report --baseline` share.
struct GateArguments {
  /// Gives the options that it added.
  std::vector<CLI::Option*> add_to(CLI::App& command);

  [[nodiscard]] CompareSettings settings() const;

  std::vector<std::string> min_effects;
  std::vector<std::string> allowed_changes;
  double max_lost = 0;
  bool require_new = false;
  std::optional<double> min_new;
};

}  // namespace editgauge::cli
