#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/model_pool.hpp"

// What a faster precision would gain on this CPU, in sentences.
namespace editgauge {

/// From the processor's instructions, if one of the models is left to its default there. It loads nothing.
std::vector<std::string> promised_gains(std::span<PooledModel* const> models, bool has_gpu);

/// Times each image encoder that is in fp32 on the CPU, and the same at its fastest.
std::vector<std::string> measured_gains(std::span<PooledModel* const> models);

}  // namespace editgauge
