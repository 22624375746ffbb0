#pragma once

#include <string>

#include "support/system.hpp"

namespace editgauge::test {

/// Where the back ends' tests run: the CPU, unless `make gpu-verify` says otherwise.
inline std::string test_device() { return environment_variable("EDITGAUGE_TEST_DEVICE").value_or("cpu"); }

}  // namespace editgauge::test
