#pragma once

#include <string>
#include <string_view>

#include "compare/comparison.hpp"

namespace editgauge {

constexpr int comparison_format_version = 1;

std::string to_terminal_text(const Comparison& comparison);
Json to_json(const Comparison& comparison);

/// GitHub's and GitLab's kind.
std::string to_markdown(const Comparison& comparison);

/// A test case for each check of the gate.
std::string to_junit(const Comparison& comparison);

// For runs that could not be compared, so that no file from an earlier night is taken for tonight's.
std::string refusal_as_markdown(std::string_view message);
std::string refusal_as_junit(std::string_view message);

}  // namespace editgauge
