#pragma once

#include <editgauge/preparer.hpp>
#include <editgauge/reader.hpp>
#include <span>
#include <string>

namespace editgauge {

/// A pipe's metrics and options, for a terminal.
std::string describe(const PipeDeclaration& pipe);
std::string describe(const PreparerDeclaration& preparer);
std::string describe(const ReaderDeclaration& reader);

/// The same as a page of Markdown. docs/reference/pipes.md is that of the built-in pipes.
std::string reference_page(std::span<const PipeDeclaration> pipes, std::span<const PreparerDeclaration> preparers = {});

/// The same for the keys of a config that no plugin declares.
std::string config_reference_page();

}  // namespace editgauge
