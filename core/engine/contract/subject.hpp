#pragma once

#include <editgauge/testing.hpp>

namespace editgauge {

/// The subject as a member of `metric_configs`. JSON is YAML, so its text is a config's.
Json entry_for(const testing::Subject& subject, const PipeDeclaration& pipe);

}  // namespace editgauge
