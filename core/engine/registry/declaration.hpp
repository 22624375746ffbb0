#pragma once

#include <editgauge/pipe.hpp>

namespace editgauge {

/// Throws for a declaration that could not be used, such as one with two metrics of one name.
void check_declaration(const PipeDeclaration& declaration);

/// Everything in it, as `editgauge pipes --json` prints it.
Json to_json(const PipeDeclaration& declaration);

}  // namespace editgauge
