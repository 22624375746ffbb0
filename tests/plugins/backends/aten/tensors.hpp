#pragma once

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/randn.h>

#include "aten/device_thread.hpp"
#include "device.hpp"
#include "helpers.hpp"

namespace editgauge::test {

/// Seeded, and normally distributed.
class Noise {
 public:
  at::Tensor operator()(at::IntArrayRef sizes) { return at::randn(sizes, generator_); }

  /// From `lowest` to `highest`, both included.
  std::int64_t between(std::int64_t lowest, std::int64_t highest) {
    return at::empty({}, at::kLong).random_(lowest, highest + 1, generator_).item<std::int64_t>();
  }

 private:
  at::Generator generator_ = at::detail::createCPUGenerator(7);
};

/// The largest difference, as a share of the largest expected value. Infinite if the shapes differ.
inline double error_in(const at::Tensor& found, const at::Tensor& expected) {
  if (found.sizes() != expected.sizes()) return INFINITY;
  const at::Tensor exact = expected.to(at::kCPU, at::kDouble);
  return ((found.to(at::kCPU, at::kDouble) - exact).abs().max() / exact.abs().max()).item<double>();
}

inline aten::Placement test_placement(Log& log, const std::string& precision = "fp32") {
  return aten::choose_placement({.options = Options(Json{{"device", test_device()}, {"precision", precision}}),
                                 .threads = 2,
                                 .warn = [&log](std::string_view message) { log.warn(message); }});
}

[[noreturn]] inline void run_out_of_memory() { C10_THROW_ERROR(OutOfMemoryError, "out of memory"); }

}  // namespace editgauge::test
