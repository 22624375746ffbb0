#pragma once

#include <editgauge/preparer.hpp>
#include <span>

namespace editgauge {

/// A JSON Schema (draft 7) of configs that use these pipes, from which editors complete and check them.
Json config_schema(std::span<const PipeDeclaration> pipes, std::span<const PreparerDeclaration> preparers);

}  // namespace editgauge
