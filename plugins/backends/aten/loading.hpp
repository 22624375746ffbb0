#pragma once

#include <memory>

#include "aten/device_thread.hpp"
#include "aten/weights.hpp"

namespace editgauge::aten {

/// Makes `Network(weights, architecture, thread)` on the device's thread, with the device's fast paths.
template <class Network, class Architecture>
std::unique_ptr<Network> load_on_device(const Weights& weights, const Architecture& architecture) {
  const auto thread = DeviceThread::of(weights.placement());
  return thread->run([&] {
    const Stage stage("load model");
    return std::make_unique<Network>(weights.placed(with_fast_paths(weights.placement())), architecture, thread);
  });
}

}  // namespace editgauge::aten
