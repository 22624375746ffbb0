#pragma once

#include <editgauge/options.hpp>
#include <vector>

namespace editgauge::lpips {

/// lpips-pipe's `init_config`.
std::vector<Option> weights_options();

// From that to the options of its two models. What it leaves unsaid is downloaded.
Options backbone_options(const Options& init_config);
Options linear_options(const Options& init_config);

}  // namespace editgauge::lpips
