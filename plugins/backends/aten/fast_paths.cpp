#include "aten/fast_paths.hpp"

#include <cstdlib>
#include <editgauge/error.hpp>
#include <sstream>

namespace editgauge::aten {

FastPaths FastPaths::from_environment() {
  const char* variable = std::getenv("EDITGAUGE_PLAIN");
  std::istringstream names(variable != nullptr ? variable : "");
  FastPaths paths;
  for (std::string name; std::getline(names, name, ',');) {
    bool is_known = false;
    for (const auto& [known, is_on] : {std::pair("kernels", &paths.kernels),
                                       {"attention", &paths.attention},
                                       {"gelu", &paths.gelu},
                                       {"graphs", &paths.graphs}}) {
      if (name != known && name != "all") continue;
      is_known = true;
      *is_on = false;
    }
    if (!is_known)
      throw Error("EDITGAUGE_PLAIN cannot name '{}'. Choices: all, kernels, attention, gelu, graphs.", name);
  }
  return paths;
}

}  // namespace editgauge::aten
