#pragma once

#include "config/config.hpp"

namespace editgauge {

inline constexpr const char* suite_grounder_key = "parser-grounder";

/// The options of that preparer that GEditBench v2's `parser_grounder_config` stands for. Adds a warning if the suite's
/// prompts are not beside the config.
Setting options_of_suite_grounder(const Setting& top, std::vector<std::string>& warnings);

/// What its `expert_configs` and its face pipe's defaults mean for the options of this pipe. Mostly nothing.
Setting options_of_suite_experts(const Setting& top, const std::string& pipe);

}  // namespace editgauge
