#pragma once

#include <editgauge/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace editgauge::parser_grounder {

/// What to look for in each image.
struct Targets {
  std::string kind;
  std::vector<std::string> in_source;
  std::vector<std::string> in_edit;
};

/// GEditBench v2's.
std::vector<std::string> task_names();

/// That task's own name, if it is one of them in any case, with hyphens or underscores. Otherwise nothing.
std::string known_task(std::string task);

/// For our own prompt.
Json reply_schema();

/// By the rule of the task, or without one, of the reply's `kind`. Nothing if the reply lacks what the rule needs.
std::optional<Targets> targets_in(const Json& reply, const std::string& task);

}  // namespace editgauge::parser_grounder
