#pragma once

#include <editgauge/preparer.hpp>
#include <editgauge/reader.hpp>

namespace editgauge {

/// Throws for a declaration that could not be used, such as one with two metrics of one name.
void check_declaration(const PipeDeclaration& declaration);
void check_declaration(const PreparerDeclaration& declaration);
void check_declaration(const ReaderDeclaration& declaration);

/// Everything in it, as `editgauge pipes --json` prints it.
Json to_json(const PipeDeclaration& declaration);
Json to_json(const PreparerDeclaration& declaration);
Json to_json(const ReaderDeclaration& declaration);

}  // namespace editgauge
