#pragma once

#include <nlohmann/json.hpp>

namespace editgauge {

/// Keeps its keys in the order they were written, so that equal runs give equal bytes that people can read.
using Json = nlohmann::ordered_json;

}  // namespace editgauge
