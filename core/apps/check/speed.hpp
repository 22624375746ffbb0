#pragma once

#include <optional>
#include <string>

#include "models/model_pool.hpp"

namespace editgauge {

/// What this processor's instructions promise for the faster precisions. Nothing if they promise no gain.
std::optional<std::string> promise_of_speed();

/// Times one image through the model, and through the same at its fastest. Only for fp32 on a CPU.
std::optional<std::string> measure_speed(PooledModel& model);

}  // namespace editgauge
