#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/pipeline.hpp"

namespace editgauge {

/// One rule of the pipes' contract, tried on one entry.
struct RuleOutcome {
  std::string entry;
  std::string rule;
  std::string breach;  ///< empty if the rule holds
};

/// An entry for each of the pipe's metrics in each scope that it uses, with default options and the fake segmenter.
Config config_for_every_metric(const PipeDeclaration& pipe);

/// Tries every rule on every entry, each in a process of its own, so that a crash or a hang is a breach like any other.
/// Call it before the program starts threads. The pictures are drawn, unless `ordinary` gives some. Throws if a pipe or
/// its model cannot be made at all.
std::vector<RuleOutcome> verify_contract(const Config& config, PipelineSettings settings,
                                         const std::optional<ImagePair>& ordinary = {});

}  // namespace editgauge
