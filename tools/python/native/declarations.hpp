#pragma once

#include <editgauge/preparer.hpp>

namespace editgauge::python {

/// From what editgauge/_declaration.py writes. They throw for a declaration that cannot hold.
PipeDeclaration pipe_from(const std::string& key, const Json& declared);
PreparerDeclaration preparer_from(const std::string& key, const Json& declared);

}  // namespace editgauge::python
