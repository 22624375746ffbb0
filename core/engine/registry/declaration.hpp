#pragma once

#include <editgauge/preparer.hpp>

namespace editgauge {

/// Throws for a declaration that could not be used, such as one with two metrics of one name.
void check_declaration(const PipeDeclaration& declaration);
void check_declaration(const PreparerDeclaration& declaration);

/// Everything in it, as `editgauge pipes --json` prints it.
Json to_json(const PipeDeclaration& declaration);
Json to_json(const PreparerDeclaration& declaration);

}  // namespace editgauge
