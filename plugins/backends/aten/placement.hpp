#pragma once

#include <editgauge/options.hpp>
#include <string>

#include "aten/aten.hpp"

namespace editgauge::aten {

/// Where a model's tensors live, and in which type.
struct Placement {
  at::Device device = at::kCPU;
  at::ScalarType type = at::kFloat;

  [[nodiscard]] at::Tensor place(const at::Tensor& tensor) const { return tensor.to(device, type).contiguous(); }
  [[nodiscard]] std::string precision() const;
};

/// From the options `device` and `precision`. Throws for a GPU that is not there.
Placement choose_placement(const Options& options);

}  // namespace editgauge::aten
