#pragma once

#include <optional>
#include <string>

#include "models/model_pool.hpp"

namespace editgauge {

/// What this processor's instructions promise for the faster precisions. Nothing if they promise no gain.
std::optional<std::string> promise_of_speed();

/// Times one image through the model, and through the same at its fastest. Nothing if the two are one.
std::optional<std::string> measure_speed(PooledModel& model);

}  // namespace editgauge
