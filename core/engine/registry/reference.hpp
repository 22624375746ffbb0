#pragma once

#include <editgauge/pipe.hpp>
#include <span>
#include <string>

namespace editgauge {

/// A pipe's metrics and options, for a terminal.
std::string describe(const PipeDeclaration& pipe);

/// The same as a page of Markdown. docs/pipes.md is that of the built-in pipes.
std::string reference_page(std::span<const PipeDeclaration> pipes);

}  // namespace editgauge
